// Reading numbers from text, and the arithmetic in <stdlib.h>.

#include "exec/libc/Scan.h"
#include "exec/libc/State.h"
#include "exec/semantics/HostMath.h"
#include "exec/semantics/Rounding.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/StringExtras.h"
#include <cerrno>

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

constexpr unsigned MaxBase = 36;

class Cursor {
public:
  /// Goes past spaces and a sign.
  explicit Cursor(Lookahead Text) : Text(Text) {
    while (isSpace(at(0)))
      ++Length;
    IsNegative = at(0) == '-';
    Length += IsNegative || at(0) == '+';
  }

  char at(uint64_t Ahead) const {
    return toLower(char(Text(Length + Ahead).value_or(0)));
  }
  unsigned digitAt(uint64_t Ahead) const {
    char Byte = at(Ahead);
    return isDigit(Byte)   ? Byte - '0'
           : isAlpha(Byte) ? Byte - 'a' + 10
                           : MaxBase;
  }
  bool take(StringRef Word) {
    for (auto [Ahead, Letter] : enumerate(Word))
      if (at(Ahead) != Letter)
        return false;
    Length += Word.size();
    return true;
  }
  void takeDigits(unsigned Base) {
    while (digitAt(0) < Base)
      ++Length;
  }

  uint64_t Length = 0;
  bool IsNegative;

private:
  Lookahead Text;
};

Scalar finish(const Call &C, const ParsedNumber &Number) {
  if (C.Fixed.size() > 1 && !C.isNull(1))
    C.putPointer(C[1], offsetBy(C[0], Number.Length));
  if (Number.IsOutOfRange && C.Fixed.size() > 1) {
    C.fail(ERANGE);
  } else if (Number.IsOutOfRange) {
    // LLVM takes atoi and its like to leave errno alone, and yet may inline
    // glibc's bodies for them, which set it.
    Scalar Errno{APInt()};
    C.M.makeNondet(Errno, "whether a number that is out of range sets errno");
    C.M.dependOn(Errno, "the call to " + C.Name);
  }
  return {Number.Bits};
}

/// The width of `long` is the one that the call gives its result.
template <bool Signed> Scalar toLong(const Call &C) {
  if (C.Fixed.size() > 1 && (C.size(2) == 1 || C.size(2) > MaxBase)) {
    C.fail(EINVAL);
    return number(0);
  }
  // atoi is strtol, cut down.
  unsigned Width = !C.Site.getType()->isIntegerTy(32) ? 64
                   : C.Fixed.size() == 1              ? C.longWidth()
                                                      : 32;
  return finish(C, parseInteger(lookIntoString(C, C[0]),
                                C.Fixed.size() == 1 ? 10 : C.size(2), Width,
                                Signed, C.followsC23()));
}

Scalar toFloat(const Call &C) {
  Type *Ty = C.Site.getType()->isFloatingPointTy()
                 ? C.Site.getType()
                 : Type::getDoubleTy(C.Site.getContext());
  if (!isHostFloat(Ty->getFltSemantics()))
    C.M.unsupported("reading this target's long double");
  HostEnvironment InForce(C.M);
  return finish(C, parseFloat(lookIntoString(C, C[0]), Ty));
}

Scalar magnitude(const Call &C) {
  Scalar Result{C[0].Bits.abs()};
  // A run that goes on may have passed nothing, or a pointer.
  unsigned Width =
      C.Site.arg_empty()
          ? 0
          : C.Site.getArgOperand(0)->getType()->getScalarSizeInBits();
  if (Width >= 32 && C[0].Bits.sextOrTrunc(Width).isMinSignedValue())
    C.M.makePoison(Result, {Code::BrokenFlag, "abs"});
  return Result;
}

Scalar firstSetBit(const Call &C) {
  return number(C.isNull(0) ? 0 : C[0].Bits.countr_zero() + 1);
}

/// The host's generator, so that the numbers are the ones of a native run.
random_data &generator(const Call &C) {
  C.interact();
  std::unique_ptr<State::Generator> &Own = C.M.Libc.Random;
  if (!Own) {
    Own = std::make_unique<State::Generator>();
    initstate_r(1, Own->Words.data(), Own->Words.size(), &Own->Data);
  }
  return Own->Data;
}

Scalar nextRandom(const Call &C) {
  int32_t Value = 0;
  random_r(&generator(C), &Value);
  return number(Value);
}

Scalar seedRandom(const Call &C) {
  return number(srandom_r(C.size(0), &generator(C)));
}

} // namespace

ParsedNumber parseInteger(Lookahead Text, uint64_t Base, unsigned Width,
                          bool Signed, bool AllowsBinary) {
  Cursor Next(Text);
  if ((Base == 0 || Base == 16) && Next.at(0) == '0' && Next.at(1) == 'x' &&
      Next.digitAt(2) < 16) {
    Base = 16;
    Next.take("0x");
  } else if (AllowsBinary && (Base == 0 || Base == 2) && Next.at(0) == '0' &&
             Next.at(1) == 'b' && Next.digitAt(2) < 2) {
    Base = 2;
    Next.take("0b");
  } else if (Base == 0) {
    Base = Next.at(0) == '0' ? 8 : 10;
  }

  ParsedNumber Result;
  uint64_t Magnitude = 0;
  for (; Base <= MaxBase && Next.digitAt(0) < Base;
       Result.Length = ++Next.Length) {
    bool Overflowed = false;
    Magnitude = SaturatingMultiplyAdd<uint64_t>(Magnitude, Base,
                                                Next.digitAt(0), &Overflowed);
    Result.IsOutOfRange |= Overflowed;
  }
  uint64_t Most =
      Signed ? uint64_t(maxIntN(Width)) + Next.IsNegative : maxUIntN(Width);
  Result.IsOutOfRange |= Magnitude > Most;
  Result.Bits = APInt(Width, std::min(Magnitude, Most));
  if (Next.IsNegative && (Signed || !Result.IsOutOfRange))
    Result.Bits.negate();
  return Result;
}

/// Finds how far a number could reach, and lets the host read that much.
ParsedNumber parseFloat(Lookahead Text, Type *Ty) {
  Cursor Next(Text);
  if (Next.take("nan")) {
    if (Next.take("(")) {
      while (Next.digitAt(0) < MaxBase || Next.at(0) == '_')
        ++Next.Length;
      Next.take(")");
    }
  } else if (!Next.take("infinity") && !Next.take("inf")) {
    unsigned Base = Next.take("0x") ? 16 : 10;
    Next.takeDigits(Base);
    if (Next.take("."))
      Next.takeDigits(Base);
    if (Next.take(Base == 16 ? "p" : "e")) {
      Next.Length += Next.at(0) == '+' || Next.at(0) == '-';
      Next.takeDigits(10);
    }
  }
  std::string Token;
  for (uint64_t Offset : seq(Next.Length))
    Token += char(Text(Offset).value_or(0));

  char *End = nullptr;
  errno = 0;
  APFloat Number = Ty->isFloatTy() ? fromHost(std::strtof(Token.c_str(), &End))
                   : Ty->isDoubleTy()
                       ? fromHost(std::strtod(Token.c_str(), &End))
                       : fromHost(std::strtold(Token.c_str(), &End));
  return {Number.bitcastToAPInt().zextOrTrunc(Ty->getPrimitiveSizeInBits()),
          uint64_t(End - Token.data()), errno == ERANGE};
}

ArrayRef<Model> numberModels() {
  static constexpr Model Table[] = {
      {"atoi", "i:p", toLong<true>},
      {"atol", "l:p", toLong<true>},
      {"atoll", "l:p", toLong<true>},
      {"strtol", "l:ppi", toLong<true>},
      {"strtoll", "l:ppi", toLong<true>},
      {"strtoimax", "l:ppi", toLong<true>},
      {"strtoul", "z:ppi", toLong<false>},
      {"strtoull", "z:ppi", toLong<false>},
      {"strtoumax", "z:ppi", toLong<false>},
      {"atof", "d:p", toFloat},
      {"strtof", "f:pp", toFloat},
      {"strtod", "d:pp", toFloat},
      {"strtold", "e:pp", toFloat},
      {"abs", "i:i", magnitude},
      {"labs", "l:l", magnitude},
      {"llabs", "l:l", magnitude},
      {"imaxabs", "l:l", magnitude},
      {"ffs", "i:i", firstSetBit},
      {"ffsl", "i:l", firstSetBit},
      {"ffsll", "i:l", firstSetBit},
      {"rand", "i:", nextRandom},
      {"random", "l:", nextRandom},
      {"srand", "v:i", seedRandom},
      {"srandom", "v:i", seedRandom},
  };
  return Table;
}

} // namespace irwhy::exec::libc
