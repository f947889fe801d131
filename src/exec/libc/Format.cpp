// printf's formats. Each conversion is parsed and its argument checked here,
// and the host's snprintf then lays out that one value from a format that we
// build. For wprintf and its kin, the format and the output are kept as UTF-8.

#include "exec/libc/Format.h"
#include "exec/libc/Locale.h"
#include "exec/semantics/HostMath.h"
#include "exec/semantics/Rounding.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <cstring>

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

struct Conversion {
  /// As the program wrote it.
  StringRef Text;
  uint64_t Position = 0;
  std::string Flags;
  int64_t Width = 0;
  /// Negative for none.
  int64_t Precision = -1;
  StringRef Length;
  char Kind = 0;
};

class Formatter {
public:
  Formatter(const Call &C, size_t Index, bool IsWide)
      : C(C), M(C.M), Context(C.Site.getContext()),
        List(Index + 1 < C.Fixed.size() ? &C[Index + 1] : nullptr),
        IsWide(IsWide) {}

  std::string expand(StringRef Format);

private:
  void parse(StringRef &Format);
  int64_t parseNumber(StringRef &Format);
  void convert();
  void convertInteger();
  void convertFloat();
  void convertString();
  void convertPointer();
  void convertWide();
  void convertError();
  void convertInvalid();
  Scalar take(Type *ExpectedTy) { return take(ExpectedTy, Current.Position); }
  Scalar take(Type *ExpectedTy, uint64_t Position);
  bool survivesNullString() const;
  void unsupported() { M.unsupported(quote(Current.Text) + " in a format"); }
  void mismatch(const Twine &What, const Twine &Help);
  void append(StringRef Suffix, auto Value);
  int64_t lengthOf(StringRef Text) const {
    return IsWide ? std::ssize(decodeUTF8(Text)) : std::ssize(Text);
  }
  void appendPadded(StringRef Text);
  void appendBytes(StringRef Text);
  void appendBinary(const APInt &Value);

  const Call &C;
  Machine &M;
  LLVMContext &Context;
  const Scalar *List;
  bool IsWide;
  StringRef Whole;
  ArgumentOrder Order;
  Conversion Current;
  std::string Output;
};

void Formatter::mismatch(const Twine &What, const Twine &Help) {
  M.undefined({Code::FormatMismatch}, [&](Finding &Problem) {
    Problem.Message = formatv("{0} in the format of {1} {2}",
                              quote(Current.Text), C.Name, What.str());
    Problem.Help = Help.str();
  });
}

/// A wider integer than was asked for is fine: its low bits are where the
/// callee looks. Of a narrower one, the high bits are garbage unless it is
/// extended.
Scalar Formatter::take(Type *ExpectedTy, uint64_t Position) {
  unsigned Width = M.Types.of(ExpectedTy).Leaves.front().Width;
  Scalar Value = Scalar::integer(Width, 0);
  std::optional<size_t> Index = Order.next(C, Position, List);
  if (!Index)
    return Value;
  if (List) {
    Value = nextVarArg(M, *List, ExpectedTy).front();
  } else if (*Index >= C.Rest.size()) {
    mismatch("has no argument", "pass one argument for each conversion");
  } else {
    unsigned Operand = C.Site.arg_size() - C.Rest.size() + *Index;
    const Lanes &Given = C.Rest[*Index];
    Type *Ty = C.Site.getArgOperand(Operand)->getType();
    bool Signed = C.Site.paramHasAttr(Operand, Attribute::SExt);
    bool Extended = Signed || C.Site.paramHasAttr(Operand, Attribute::ZExt);
    if (Ty == ExpectedTy ||
        (Ty->isIntOrPtrTy() && ExpectedTy->isIntOrPtrTy() &&
         (Given[0].width() >= Width || (Extended && Width <= 32)))) {
      M.requireDefined(Given[0], "a value that is formatted by " + C.Name);
      Value = ExpectedTy->isPointerTy() && !Ty->isPointerTy()
                  ? integerToPointer(M, Given[0], Width)
                  : resize(M, Given[0], Width, Signed);
      if (Ty->isPointerTy() && !ExpectedTy->isPointerTy())
        M.makeNondet(Value, "the address of an object");
    } else {
      mismatch(formatv("needs `{0}`, but is given `{1}`", typeName(*ExpectedTy),
                       typeName(*Ty)),
               "convert the argument first: LLVM does not promote variadic "
               "arguments as C does");
      Value = reinterpretRegister(M, Given, Ty, ExpectedTy, Signed).front();
    }
  }
  M.settle(Value, "a value that is formatted by " + C.Name);
  return Value;
}

int64_t Formatter::parseNumber(StringRef &Format) {
  if (Format.consume_front("*"))
    return take(Type::getInt32Ty(Context), takePosition(Format))
        .Bits.getSExtValue();
  int64_t Number = 0;
  for (; !Format.empty() && isDigit(Format.front());
       Format = Format.drop_front())
    Number =
        std::min<int64_t>((Number * 10) + (Format.front() - '0'), INT32_MAX);
  return Number;
}

void Formatter::parse(StringRef &Format) {
  Current = {};
  Current.Text = Format.substr(
      0, SaturatingAdd<size_t>(
             Format.find_first_not_of("-+ #'I0123456789$.*hljzZtLqw", 1), 1));
  Format = Format.drop_front();
  Current.Position = takePosition(Format);
  // On Windows, `I` starts a length.
  Current.Flags = takeAny(
      Format, M.Program.module().getTargetTriple().isOSWindows() ? "-+ #0'"
                                                                 : "-+ #0'I");
  // The "C" locale groups no digits, and has none of its own.
  std::erase_if(Current.Flags,
                [](char Flag) { return Flag == '\'' || Flag == 'I'; });
  Current.Width = parseNumber(Format);
  if (Current.Width < 0) {
    Current.Flags += '-';
    Current.Width = -Current.Width;
  }
  if (Format.consume_front("."))
    Current.Precision = parseNumber(Format);
  Current.Length = takeLength(Format);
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
  std::string Padding(std::max<int64_t>(Current.Width - lengthOf(Text), 0),
                      ' ');
  Output += StringRef(Current.Flags).contains('-') ? Text.str() + Padding
                                                   : Padding + Text.str();
}

void Formatter::appendBytes(StringRef Text) {
  if (IsWide && !isASCII(Text)) {
    if (Current.Precision >= 0 || !json::isUTF8(Text))
      return unsupported();
    requireCharacters(C, Text);
  }
  appendPadded(Text);
}

/// The host's snprintf may be older than `%b`.
void Formatter::appendBinary(const APInt &Value) {
  auto Has = [&](char Flag) { return StringRef(Current.Flags).contains(Flag); };
  std::string Prefix =
      Has('#') && !Value.isZero() ? std::string{'0', Current.Kind} : "";
  std::string Digits =
      Value.isZero() ? "" : toString(Value, 2, /*Signed=*/false);
  int64_t Least = Current.Precision;
  if (Least < 0)
    Least = std::max<int64_t>(
        1, Has('0') && !Has('-') ? Current.Width - std::ssize(Prefix) : 0);
  Digits.insert(0, std::max<int64_t>(Least - std::ssize(Digits), 0), '0');
  appendPadded(Prefix + Digits);
}

void Formatter::convertInteger() {
  APInt Value =
      take(Type::getIntNTy(Context, integerWidth(C, Current.Length))).Bits;
  if (toLower(Current.Kind) == 'b')
    return appendBinary(Value);
  std::string Suffix = std::string("ll") + Current.Kind;
  if (Current.Kind == 'd' || Current.Kind == 'i')
    append(Suffix, static_cast<long long>(Value.getSExtValue()));
  else
    append(Suffix, static_cast<unsigned long long>(Value.getZExtValue()));
}

void Formatter::convertFloat() {
  HostEnvironment InForce(M);
  if (!meansLongDouble(Current.Length))
    return append(std::string(1, Current.Kind),
                  take(Type::getDoubleTy(Context)).Bits.bitsToDouble());
  Type *Ty = longDoubleType(C);
  append(std::string("L") + Current.Kind,
         toHost<long double>({Ty->getFltSemantics(), take(Ty).Bits}));
}

/// glibc prints `(null)`. But LLVM turns these calls into puts, fputs and
/// strcpy, which do not.
bool Formatter::survivesNullString() const {
  if (C.Name == "printf")
    return Whole != "%s\n";
  return Whole != "%s" ||
         !is_contained({"fprintf", "sprintf", "__sprintf_chk"}, C.Name);
}

void Formatter::convertString() {
  if (!Current.Length.empty() && !Current.Length.starts_with("h"))
    return unsupported();
  if (Current.Kind == 'c')
    return appendBytes(
        std::string(1, char(take(Type::getInt8Ty(Context)).low())));
  Scalar Text = take(PointerType::getUnqual(Context));
  uint64_t Most = Current.Precision < 0 ? UINT64_MAX : Current.Precision;
  constexpr StringRef Null = "(null)";
  if (Text.Bits.isZero() && survivesNullString())
    return appendPadded(Most < Null.size() ? StringRef() : Null);
  appendBytes(C.stringAt(Text, Most));
}

void Formatter::convertWide() {
  std::string Text;
  if (toLower(Current.Kind) == 'c') {
    Text = encodeUTF8(C, take(Type::getIntNTy(Context, C.wideWidth())).low());
  } else if (Scalar Start = take(PointerType::getUnqual(Context));
             Start.Bits.isZero()) {
    unsupported();
  } else {
    Text = wideStringAt(C, Start,
                        Current.Precision < 0 ? UINT64_MAX : Current.Precision,
                        /*CountsBytes=*/!IsWide);
  }
  if (!IsWide)
    requireCharacters(C, Text);
  appendPadded(Text);
}

void Formatter::convertError() {
  // That asks for the name of the macro.
  if (StringRef(Current.Flags).contains('#'))
    return unsupported();
  StringRef Text = std::strerror(int(C.integerAt(C.errnoAddress(), 32)));
  appendPadded(Current.Precision < 0 ? Text
                                     : Text.take_front(Current.Precision));
}

void Formatter::convertPointer() {
  Scalar Pointer = take(PointerType::getUnqual(Context));
  if (Current.Kind == 'n')
    return store(
        M, Pointer, Type::getIntNTy(Context, integerWidth(C, Current.Length)),
        {Scalar::integer(integerWidth(C, Current.Length), lengthOf(Output))});
  if (Pointer.Bits.isZero())
    return appendPadded("(nil)");
  M.makeNondet(Pointer, "the address of an object");
  M.dependOn(Pointer, "a value that is formatted by " + C.Name);
  append("p", bit_cast<void *>(uintptr_t(Pointer.low())));
}

/// glibc prints it as it stands.
void Formatter::convertInvalid() {
  mismatch("is not a valid conversion", "write `%%` for a percent sign");
  if (Current.Kind)
    Output += Current.Text;
}

void Formatter::convert() {
  auto IsOneOf = [&](StringRef Kinds) { return Kinds.contains(Current.Kind); };
  // A string's precision only limits it. Any other makes that many digits.
  uint64_t Room =
      std::max(Current.Width, IsOneOf("sSm") ? 0 : Current.Precision);
  if (Output.size() + Room > M.options().Limit.OutputBytes)
    M.reachLimit(Code::OutputLimit);
  else if (Current.Kind == '%')
    Output += '%';
  else if (IsOneOf("bBdiouxX"))
    convertInteger();
  else if (IsOneOf("aAeEfFgG"))
    convertFloat();
  else if (IsOneOf("CS") || (IsOneOf("cs") && Current.Length == "l"))
    convertWide();
  else if (IsOneOf("cs"))
    convertString();
  else if (IsOneOf("pn"))
    convertPointer();
  else if (Current.Kind == 'm')
    convertError();
  // C23's decimal floats, and what other systems' libc defines.
  else if (IsOneOf("DHIOUvw"))
    unsupported();
  else
    convertInvalid();
}

std::string Formatter::expand(StringRef Format) {
  Whole = Format;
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

StringRef takeAny(StringRef &Format, StringRef Set) {
  StringRef Run = Format.substr(0, Format.find_first_not_of(Set));
  Format = Format.drop_front(Run.size());
  return Run;
}

uint64_t takePosition(StringRef &Format) {
  StringRef Rest = Format;
  uint64_t Position = 0;
  if (Rest.consumeInteger(10, Position) || Position == 0 ||
      !Rest.consume_front("$"))
    return 0;
  Format = Rest;
  return Position;
}

StringRef takeLength(StringRef &Format) {
  for (StringRef Length :
       {"hh", "h", "ll", "l", "L", "q", "j", "z", "Z", "t", "w8", "w16", "w32",
        "w64", "wf8", "wf16", "wf32", "wf64"})
    if (Format.consume_front(Length))
      return Length;
  return "";
}

bool meansLongDouble(StringRef Length) {
  return is_contained({"L", "ll", "q"}, Length);
}

unsigned integerWidth(const Call &C, StringRef Length) {
  return StringSwitch<unsigned>(Length)
      .Cases({"hh", "w8", "wf8"}, 8)
      .Cases({"h", "w16"}, 16)
      .Cases({"", "w32"}, 32)
      .Case("l", C.longWidth())
      // glibc's int_fast16_t and int_fast32_t are a word wide.
      .Cases({"z", "Z", "t", "wf16", "wf32"}, C.M.pointerWidth())
      .Default(64);
}

std::optional<size_t> ArgumentOrder::next(const Call &C, uint64_t Position,
                                          bool HasList) {
  SawPosition |= Position != 0;
  Taken += Position == 0;
  if (!SawPosition)
    return Taken - 1;
  // To find one in a va_list takes the types of all that are before it.
  if (HasList || Taken != 0) {
    C.M.unsupported("positional format arguments (`%1$d`) with a va_list, or "
                    "mixed with unnumbered ones");
    return std::nullopt;
  }
  return Position - 1;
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
  bool IsWide = C.Name.contains("wprintf");
  return Formatter(C, Index, IsWide)
      .expand(IsWide ? wideStringAt(C, C[Index]) : C.stringAt(C[Index]));
}

} // namespace irwhy::exec::libc
