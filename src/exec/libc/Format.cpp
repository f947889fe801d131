// printf's formats. Each conversion is parsed and its argument checked here,
// and the host's snprintf then lays out that one value from a format that we
// build.

#include "exec/libc/Format.h"
#include "exec/semantics/HostMath.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

struct Conversion {
  /// As the program wrote it.
  StringRef Text;
  std::string Flags;
  int64_t Width = 0;
  /// Negative for none.
  int64_t Precision = -1;
  StringRef Length;
  char Kind = 0;
};

class Formatter {
public:
  Formatter(const Call &C, size_t Index)
      : C(C), M(C.M), Context(C.Site.getContext()),
        List(Index + 1 < C.Fixed.size() ? &C[Index + 1] : nullptr) {}

  std::string expand(StringRef Format);

private:
  void parse(StringRef &Format);
  int64_t parseNumber(StringRef &Format);
  void convert();
  void convertInteger();
  void convertFloat();
  void convertString();
  void convertPointer();
  Scalar take(Type *Wanted);
  void mismatch(const Twine &What, const Twine &Help);
  void append(StringRef Suffix, auto Value);
  void appendPadded(StringRef Text);

  const Call &C;
  Machine &M;
  LLVMContext &Context;
  const Scalar *List;
  size_t Taken = 0;
  Conversion Current;
  std::string Output;
};

void Formatter::mismatch(const Twine &What, const Twine &Help) {
  M.undefined(Code::FormatMismatch, [&](Finding &Problem) {
    Problem.Message = formatv("{0} in the format of {1} {2}",
                              quote(Current.Text), C.Name, What.str());
    Problem.Help = Help.str();
  });
}

/// A wider integer than was asked for is fine: its low bits are where the
/// callee looks. Of a narrower one, the high bits are garbage unless it is
/// extended.
Scalar Formatter::take(Type *Wanted) {
  unsigned Width = M.Types.of(Wanted).Leaves.front().Width;
  Scalar Value = Scalar::integer(Width, 0);
  if (List) {
    Value = nextVarArg(M, *List, Wanted).front();
  } else if (Taken == C.Rest.size()) {
    mismatch("has no argument", "pass one argument for each conversion");
  } else {
    unsigned Operand = C.Site.arg_size() - C.Rest.size() + Taken;
    const Lanes &Given = C.Rest[Taken++];
    Type *Ty = C.Site.getArgOperand(Operand)->getType();
    bool Signed = C.Site.paramHasAttr(Operand, Attribute::SExt);
    bool Extended = Signed || C.Site.paramHasAttr(Operand, Attribute::ZExt);
    if (Ty == Wanted ||
        (Ty->isIntOrPtrTy() && Wanted->isIntOrPtrTy() &&
         (Given[0].width() >= Width || (Extended && Width <= 32)))) {
      M.requireDefined(Given[0], "a value that is formatted by " + C.Name);
      Value = Wanted->isPointerTy() && !Ty->isPointerTy()
                  ? integerToPointer(M, Given[0], Width)
                  : resize(M, Given[0], Width, Signed);
      if (Ty->isPointerTy() && !Wanted->isPointerTy())
        M.makeOpen(Value, "the address of an object");
    } else {
      mismatch(
          formatv("needs `{0}`, but is given `{1}`", typeName(*Wanted),
                  typeName(*Ty)),
          "convert the argument: nothing widens a variable argument for you");
    }
  }
  M.settle(Value, "a value that is formatted by " + C.Name);
  return Value;
}

int64_t Formatter::parseNumber(StringRef &Format) {
  if (Format.consume_front("*"))
    return take(Type::getInt32Ty(Context)).Bits.getSExtValue();
  int64_t Number = 0;
  for (; !Format.empty() && isDigit(Format.front());
       Format = Format.drop_front())
    Number =
        std::min<int64_t>((Number * 10) + (Format.front() - '0'), INT32_MAX);
  return Number;
}

void Formatter::parse(StringRef &Format) {
  auto ConsumeAny = [&](StringRef Set) {
    StringRef Run = Format.substr(0, Format.find_first_not_of(Set));
    Format = Format.drop_front(Run.size());
    return Run;
  };
  Current = {};
  Current.Text = Format.substr(
      0, SaturatingAdd<size_t>(
             Format.find_first_not_of("-+ #'0123456789.*hljztLq", 1), 1));
  Format = Format.drop_front();
  Current.Flags = ConsumeAny("-+ #0'");
  Current.Width = parseNumber(Format);
  if (Current.Width < 0) {
    Current.Flags += '-';
    Current.Width = -Current.Width;
  }
  if (Format.consume_front("."))
    Current.Precision = parseNumber(Format);
  Current.Length = ConsumeAny("hljztLq");
  if (!Format.empty()) {
    Current.Kind = Format.front();
    Format = Format.drop_front();
  }
}

void Formatter::append(StringRef Suffix, auto Value) {
  std::string Format = "%" + Current.Flags + "*.*" + Suffix.str();
  auto Print = [&](char *To, size_t Room) {
    return std::snprintf(To, Room, Format.c_str(), int(Current.Width),
                         int(Current.Precision), Value);
  };
  size_t Start = Output.size(), Size = std::max(Print(nullptr, 0), 0);
  Output.resize(Start + Size);
  Print(&Output[Start], Size + 1);
}

void Formatter::appendPadded(StringRef Text) {
  std::string Padding(std::max<int64_t>(Current.Width - std::ssize(Text), 0),
                      ' ');
  Output += StringRef(Current.Flags).contains('-') ? Text.str() + Padding
                                                   : Padding + Text.str();
}

void Formatter::convertInteger() {
  APInt Value =
      take(Type::getIntNTy(Context, integerWidth(C, Current.Length))).Bits;
  std::string Suffix = std::string("ll") + Current.Kind;
  if (Current.Kind == 'd' || Current.Kind == 'i')
    append(Suffix, static_cast<long long>(Value.getSExtValue()));
  else
    append(Suffix, static_cast<unsigned long long>(Value.getZExtValue()));
}

void Formatter::convertFloat() {
  if (Current.Length != "L")
    return append(std::string(1, Current.Kind),
                  take(Type::getDoubleTy(Context)).Bits.bitsToDouble());
  Type *Ty = longDoubleType(C);
  append(std::string("L") + Current.Kind,
         toHost<long double>({Ty->getFltSemantics(), take(Ty).Bits}));
}

void Formatter::convertString() {
  if (!Current.Length.empty())
    return M.unsupported("wide characters");
  if (Current.Kind == 'c')
    return appendPadded(
        std::string(1, char(take(Type::getInt8Ty(Context)).low())));
  Scalar Text = take(PointerType::getUnqual(Context));
  appendPadded(
      C.stringAt(Text, Current.Precision < 0 ? UINT64_MAX : Current.Precision));
}

void Formatter::convertPointer() {
  Scalar Pointer = take(PointerType::getUnqual(Context));
  if (Current.Kind == 'n')
    return store(
        M, Pointer, Type::getIntNTy(Context, integerWidth(C, Current.Length)),
        {Scalar::integer(integerWidth(C, Current.Length), Output.size())});
  if (Pointer.Bits.isZero())
    return appendPadded("(nil)");
  M.makeOpen(Pointer, "the address of an object");
  M.dependOn(Pointer, "a value that is formatted by " + C.Name);
  appendPadded("0x" + utohexstr(Pointer.low(), /*LowerCase=*/true));
}

void Formatter::convert() {
  auto IsOneOf = [&](StringRef Kinds) { return Kinds.contains(Current.Kind); };
  // A string's precision only limits it. Any other makes that many digits.
  uint64_t Room = std::max(Current.Width, IsOneOf("s") ? 0 : Current.Precision);
  if (Output.size() + Room > M.options().Limit.OutputBytes)
    M.reachLimit(Code::OutputLimit);
  else if (Current.Kind == '%')
    Output += '%';
  else if (IsOneOf("diouxX"))
    convertInteger();
  else if (IsOneOf("aAeEfFgG"))
    convertFloat();
  else if (IsOneOf("cs"))
    convertString();
  else if (IsOneOf("pn"))
    convertPointer();
  else if (IsOneOf("$bBmCSI"))
    M.unsupported(quote(Current.Text) + " in a format");
  else
    mismatch("is no conversion", "write `%%` for a percent sign");
}

std::string Formatter::expand(StringRef Format) {
  while (!Format.empty() && !M.stopped()) {
    StringRef Plain = Format.substr(0, Format.find('%'));
    Output += Plain;
    Format = Format.drop_front(Plain.size());
    if (!Format.empty()) {
      parse(Format);
      convert();
    }
  }
  M.Fuel -= std::ssize(Output);
  return std::move(Output);
}

} // namespace

unsigned integerWidth(const Call &C, StringRef Length) {
  if (Length.empty() || Length.starts_with("h"))
    return 32 >> std::min<size_t>(Length.size(), 2);
  if (Length == "l")
    return C.longWidth();
  return Length == "z" || Length == "t" ? C.M.pointerWidth() : 64;
}

Type *longDoubleType(const Call &C) {
  const Triple &Target = C.M.Program.module().getTargetTriple();
  const fltSemantics &Format =
      Target.isX86() ? APFloat::x87DoubleExtended() : APFloat::IEEEquad();
  if (!isHostFloat(Format) || Target.isOSWindows() ||
      !(Target.isX86() || Target.isOSLinux()))
    C.M.unsupported("this target's long double");
  return Type::getFloatingPointTy(C.Site.getContext(), Format);
}

std::string expandFormat(const Call &C, size_t Index) {
  return Formatter(C, Index).expand(C.stringAt(C[Index]));
}

} // namespace irwhy::exec::libc
