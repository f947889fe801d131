// Reading integers from strings.

#include "exec/libc/Model.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

constexpr unsigned MaxBase = 36;

unsigned digitValue(uint8_t Byte) {
  if (isDigit(char(Byte)))
    return Byte - '0';
  return isAlpha(char(Byte)) ? toLower(char(Byte)) - 'a' + 10 : MaxBase;
}

struct Parsed {
  uint64_t Magnitude = 0;
  bool IsNegative = false;
  bool Overflowed = false;
  /// Zero if there was no number.
  uint64_t Length = 0;
};

Parsed parse(const Call &C, uint64_t Base) {
  auto At = [&](uint64_t Offset) { return C.byteAt(C[0], Offset); };
  Parsed Result;
  uint64_t Next = 0;
  while (isSpace(char(At(Next))))
    ++Next;
  Result.IsNegative = At(Next) == '-';
  Next += Result.IsNegative || At(Next) == '+';
  if ((Base == 0 || Base == 16) && At(Next) == '0' &&
      toLower(char(At(Next + 1))) == 'x' && digitValue(At(Next + 2)) < 16) {
    Base = 16;
    Next += 2;
  } else if (Base == 0) {
    Base = At(Next) == '0' ? 8 : 10;
  }
  for (; Base <= MaxBase && digitValue(At(Next)) < Base;
       Result.Length = ++Next) {
    bool Overflowed = false;
    Result.Magnitude = SaturatingMultiplyAdd<uint64_t>(
        Result.Magnitude, Base, digitValue(At(Next)), &Overflowed);
    Result.Overflowed |= Overflowed;
  }
  return Result;
}

/// The width of `long` is the one that the call gives its result.
template <bool Signed> Scalar toLong(const Call &C) {
  Parsed Number = parse(C, C.Fixed.size() == 1 ? 10 : C[2].low());
  if (C.Fixed.size() > 1 && !C[1].Bits.isZero())
    store(C.M, C[1], PointerType::getUnqual(C.Site.getContext()),
          {offsetBy(C[0], Number.Length)});
  Type *Ty = C.Site.getType();
  unsigned Width = Ty->isIntegerTy(32) ? 32 : 64;
  uint64_t Most =
      Signed ? uint64_t(maxIntN(Width)) + Number.IsNegative : maxUIntN(Width);
  if (Number.Overflowed || Number.Magnitude > Most)
    return number(int64_t(Signed && Number.IsNegative ? -Most : Most));
  return number(
      int64_t(Number.IsNegative ? -Number.Magnitude : Number.Magnitude));
}

} // namespace

ArrayRef<Model> numberModels() {
  static constexpr Model Table[] = {
      {"atoi", "i:p", toLong<true>},        {"atol", "i:p", toLong<true>},
      {"atoll", "i:p", toLong<true>},       {"strtol", "i:ppi", toLong<true>},
      {"strtoll", "i:ppi", toLong<true>},   {"strtoul", "z:ppi", toLong<false>},
      {"strtoull", "z:ppi", toLong<false>},
  };
  return Table;
}

} // namespace irwhy::exec::libc
