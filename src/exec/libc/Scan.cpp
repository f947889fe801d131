#include "exec/libc/Scan.h"
#include "exec/libc/Format.h"
#include "exec/libc/Locale.h"
#include "exec/semantics/Rounding.h"
#include "exec/semantics/Semantics.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <bitset>

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

using ByteClass = std::bitset<256>;

/// Like glibc's, it can give back only one byte. So it keeps reading while the
/// bytes may yet make a number, and those stay read even if they make none.
class Scanner {
public:
  Scanner(const Call &C, size_t Index, Lookahead Text)
      : C(C), M(C.M), Text(Text),
        List(Index + 1 < C.Fixed.size() ? &C[Index + 1] : nullptr) {}

  Scanned run(StringRef Format);

private:
  /// Adds the next byte to the token, if it is within the width and \p
  /// Accepted.
  bool takeIf(function_ref<bool(char)> Accepted);
  /// The same for one of \p Set, in either case.
  bool takeOneOf(StringRef Set) {
    return takeIf([&](char Byte) { return Set.contains(toLower(Byte)); });
  }
  bool takeDigits(unsigned Base);
  bool takeWord(StringRef Word);
  bool takeFloat();
  /// Notes whether the input has ended, which is not the same as a mismatch.
  bool hasInput() { return !(RanOut = !Text(Consumed)); }
  void skipSpace();
  bool matchByte(char Accepted);
  bool convert(StringRef &Format);
  bool convertInteger(char Kind, StringRef Length);
  bool convertFloat(StringRef Length);
  bool convertBytes(const ByteClass &Allowed, bool IsString, bool Allocates,
                    bool IsWide);
  bool assign(const ParsedNumber &Number, Type *Ty);
  Scalar nextPointer();

  const Call &C;
  Machine &M;
  Lookahead Text;
  const Scalar *List;
  ArgumentOrder Order;
  int Assigned = 0;
  uint64_t Consumed = 0;
  bool RanOut = false;
  // Of the current conversion.
  std::string Token;
  uint64_t Position = 0, Width = UINT64_MAX;
  bool IsSuppressed = false;
};

auto lookIntoToken(StringRef Token) {
  return [Token](uint64_t Offset) {
    return Offset < Token.size() ? std::optional<uint8_t>(Token[Offset])
                                 : std::nullopt;
  };
}

bool Scanner::takeIf(function_ref<bool(char)> Accepted) {
  std::optional<uint8_t> Next =
      Token.size() < Width ? Text(Consumed) : std::nullopt;
  if (!Next || !Accepted(char(*Next)))
    return false;
  Token += char(*Next);
  ++Consumed;
  return true;
}

bool Scanner::takeDigits(unsigned Base) {
  bool Any = false;
  while (takeIf([&](char Byte) { return hexDigitValue(Byte) < Base; }))
    Any = true;
  return Any;
}

/// glibc does not give back the byte that departs from \p Word.
bool Scanner::takeWord(StringRef Word) {
  return all_of(Word, [&](char Letter) {
    return takeIf([](char) { return true; }) && toLower(Token.back()) == Letter;
  });
}

void Scanner::skipSpace() {
  while (isSpace(char(Text(Consumed).value_or(0))))
    ++Consumed;
}

bool Scanner::matchByte(char Accepted) {
  bool Matches = hasInput() && Text(Consumed) == uint8_t(Accepted);
  Consumed += Matches;
  return Matches;
}

Scalar Scanner::nextPointer() {
  std::optional<size_t> Index = Order.next(C, Position, List);
  if (!Index)
    return C.null();
  if (List)
    return nextVarArg(M, *List, PointerType::getUnqual(C.Site.getContext()))
        .front();
  size_t Operand = C.Site.arg_size() - C.Rest.size() + *Index;
  if (*Index < C.Rest.size() &&
      C.Site.getArgOperand(Operand)->getType()->isPointerTy())
    return C.Rest[*Index].front();
  M.fatal({Code::FormatMismatch}, [&](Finding &Problem) {
    Problem.Message =
        formatv("conversion {0} in the format of {1} is given no pointer",
                *Index + 1, C.Name);
    Problem.Help = "pass the address of the variable to fill";
  });
  return C.null();
}

/// Returns whether there was a number.
bool Scanner::assign(const ParsedNumber &Number, Type *Ty) {
  if (Number.IsOutOfRange)
    C.fail(ERANGE);
  if (Number.Length && !IsSuppressed)
    store(M, nextPointer(), Ty,
          {{Number.Bits.trunc(Ty->getPrimitiveSizeInBits())}});
  return Number.Length;
}

bool Scanner::convertInteger(char Kind, StringRef Length) {
  unsigned Base = StringSwitch<unsigned>(StringRef(&Kind, 1))
                      .Case("i", 0)
                      .Case("b", 2)
                      .Case("o", 8)
                      .Cases({"x", "p"}, 16)
                      .Default(10);
  takeOneOf("+-");
  if (takeOneOf("0")) {
    if ((Base == 0 || Base == 16) && takeOneOf("x"))
      Base = 16;
    else if ((Base == 2 || (Base == 0 && C.followsC23())) && takeOneOf("b"))
      Base = 2;
    else if (Base == 0)
      Base = 8;
  }
  Base = Base ? Base : 10;
  takeDigits(Base);
  // It looks at one more byte even where the width is used up.
  Text(Consumed);
  constexpr StringRef Nil = "(nil)";
  if (Kind == 'p' && Token.empty() && Width >= Nil.size() &&
      takeOneOf(Nil.take_front()) && takeWord(Nil.drop_front()))
    Token = "0";

  unsigned Bits = integerWidth(C, Kind == 'p' ? "z" : Length);
  return assign(parseInteger(lookIntoToken(Token), Base,
                             std::max(Bits, C.longWidth()),
                             Kind == 'd' || Kind == 'i', /*AllowsBinary=*/true),
                Type::getIntNTy(C.Site.getContext(), Bits));
}

/// Returns false for a token that is sure to be no number.
bool Scanner::takeFloat() {
  takeOneOf("+-");
  if (takeOneOf("n"))
    return takeWord("an");
  if (takeOneOf("i"))
    return takeWord("nf") && (!takeOneOf("i") || takeWord("nity"));
  bool HasDigits = takeOneOf("0");
  bool IsHex = HasDigits && Token.size() + 1 < Width && takeOneOf("x");
  unsigned Base = IsHex ? 16 : 10;
  HasDigits = takeDigits(Base) || (HasDigits && !IsHex);
  bool HasPoint = takeOneOf(".");
  HasDigits |= HasPoint && takeDigits(Base);
  if (HasDigits && takeOneOf(IsHex ? "p" : "e")) {
    takeOneOf("+-");
    takeDigits(10);
  }
  return HasDigits || HasPoint;
}

bool Scanner::convertFloat(StringRef Length) {
  HostEnvironment InForce(M);
  LLVMContext &Context = C.Site.getContext();
  Type *Ty = Length.empty()  ? Type::getFloatTy(Context)
             : Length == "l" ? Type::getDoubleTy(Context)
                             : longDoubleType(C);
  return takeFloat() && assign(parseFloat(lookIntoToken(Token), Ty), Ty);
}

bool Scanner::convertBytes(const ByteClass &Allowed, bool IsString,
                           bool Allocates, bool IsWide) {
  while (takeIf([&](char Byte) { return Allowed[uint8_t(Byte)]; })) {
  }
  if (Token.empty() || IsSuppressed)
    return !Token.empty();
  if (IsString)
    Token += '\0';
  if (IsWide && !isASCII(Token))
    M.unsupported("wide characters outside ASCII in " + C.Name);
  unsigned Stride = IsWide ? C.wideWidth() / 8 : 1;
  Scalar To = nextPointer();
  if (Allocates) {
    Scalar Block = C.allocateBlock(Token.size() * Stride);
    C.putPointer(std::exchange(To, Block), Block);
  }
  if (!IsWide)
    writeBytes(M, To, Token);
  for (auto [Index, Byte] : enumerate(IsWide ? Token : StringRef()))
    C.putInteger(offsetBy(To, Index * Stride), 8 * Stride, Byte);
  return true;
}

/// Reads what follows `%[`. Returns nothing if it is not closed.
std::optional<ByteClass> parseClass(StringRef &Format) {
  bool IsNegated = Format.consume_front("^");
  size_t End = Format.find(']', 1);
  if (End == StringRef::npos)
    return std::nullopt;
  ArrayRef<uint8_t> Members = arrayRefFromStringRef(Format.take_front(End));
  Format = Format.drop_front(End + 1);
  ByteClass Class;
  for (auto [Index, Byte] : enumerate(Members)) {
    bool IsRange = Byte == '-' && Index != 0 && Index + 1 != End &&
                   Members[Index - 1] <= Members[Index + 1];
    for (unsigned Each = IsRange ? Members[Index - 1] : Byte;
         Each <= (IsRange ? Members[Index + 1] : Byte); ++Each)
      Class.set(Each);
  }
  return IsNegated ? ~Class : Class;
}

/// The bytes that `%c`, `%s` or `%[` takes.
std::optional<ByteClass> classOf(char Kind, StringRef &Format) {
  if (Kind == '[')
    return parseClass(Format);
  if (Kind != 'c' && Kind != 's')
    return std::nullopt;
  ByteClass Allowed = ~ByteClass();
  for (char Space : StringRef(Kind == 's' ? " \t\n\v\f\r" : ""))
    Allowed.reset(Space);
  return Allowed;
}

/// Returns whether the text matched.
bool Scanner::convert(StringRef &Format) {
  StringRef Start = Format;
  Token.clear();
  Position = takePosition(Format);
  // The other two flags do nothing in the "C" locale.
  IsSuppressed = takeAny(Format, "*'I").contains('*');
  bool HasWidth = !Format.consumeInteger(10, Width) && Width != 0;
  bool Allocates = Format.consume_front("m");
  StringRef Length = takeLength(Format);
  char Kind = Format.empty() ? '\0' : Format.front();
  Format = Format.substr(1);
  if (!HasWidth)
    Width = Kind == 'c' ? 1 : UINT64_MAX;
  if (!StringRef("c[n").contains(Kind))
    skipSpace();

  if (Kind == '%')
    return matchByte('%');
  if (Kind == 'n') {
    if (!IsSuppressed)
      C.putInteger(nextPointer(), integerWidth(C, Length), Consumed);
    return true;
  }
  // Before C99 gave `%a` to floats, glibc had `%as` for `%ms`.
  bool MayAllocate = Kind == 'a' && !C.Symbol.starts_with("__isoc") &&
                     Format.find_first_of("sS[") == 0;
  bool IsOnWindows = M.Program.module().getTargetTriple().isOSWindows();
  bool IsKnown = !MayAllocate &&
                 !(IsOnWindows && Start.drop_back(Format.size()).contains('I'));
  std::optional<ByteClass> Allowed = classOf(Kind, Format);
  bool Matches = false;
  if (IsKnown && StringRef("bdiouxXp").contains(Kind))
    Matches = hasInput() && convertInteger(toLower(Kind), Length);
  else if (IsKnown && StringRef("aefg").contains(toLower(Kind)) &&
           (Length.empty() || Length == "l" || meansLongDouble(Length)))
    Matches = hasInput() && convertFloat(Length);
  else if (Allowed && (Length.empty() || Length == "l"))
    Matches = hasInput() &&
              convertBytes(*Allowed, Kind != 'c', Allocates, !Length.empty());
  else
    M.unsupported(quote("%" + Start.drop_back(Format.size()).str()) +
                  " in a format");
  Assigned += Matches && !IsSuppressed;
  return Matches;
}

Scanned Scanner::run(StringRef Format) {
  bool Matches = true;
  while (Matches && !Format.empty() && !M.stopped()) {
    char Next = Format.front();
    Format = Format.drop_front();
    if (isSpace(Next))
      skipSpace();
    else
      Matches = Next == '%' ? convert(Format) : matchByte(Next);
  }
  return {RanOut && !Assigned ? EOF : Assigned, Consumed};
}

} // namespace

Scanned scan(const Call &C, size_t Index, Lookahead Text) {
  return Scanner(C, Index, Text)
      .run(C.Name.contains("wscanf") ? wideStringAt(C, C[Index])
                                     : C.stringAt(C[Index]));
}

} // namespace irwhy::exec::libc
