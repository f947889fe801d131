#include "exec/libc/Scan.h"
#include "exec/libc/Format.h"
#include "exec/semantics/Semantics.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <bitset>

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

using ByteClass = std::bitset<256>;

class Scanner {
public:
  Scanner(const Call &C, size_t Index, Lookahead Text)
      : C(C), M(C.M), Text(Text),
        List(Index + 1 < C.Fixed.size() ? &C[Index + 1] : nullptr) {}

  Scanned run(StringRef Format);

private:
  /// Within the width of the current conversion.
  std::optional<uint8_t> peek(uint64_t Ahead) const {
    return Ahead < Width ? Text(Consumed + Ahead) : std::nullopt;
  }
  void skipSpace();
  bool matchByte(char Wanted);
  bool convert(StringRef &Format);
  bool convertNumber(char Kind, StringRef Length);
  bool convertBytes(const ByteClass &Allowed, bool IsString);
  Scalar nextPointer();

  const Call &C;
  Machine &M;
  Lookahead Text;
  const Scalar *List;
  size_t Taken = 0;
  int Assigned = 0;
  uint64_t Consumed = 0;
  // Of the current conversion.
  uint64_t Width = UINT64_MAX;
  bool IsSuppressed = false;
};

void Scanner::skipSpace() {
  while (isSpace(char(Text(Consumed).value_or(0))))
    ++Consumed;
}

bool Scanner::matchByte(char Wanted) {
  bool Matches = Text(Consumed) == uint8_t(Wanted);
  Consumed += Matches;
  return Matches;
}

Scalar Scanner::nextPointer() {
  if (List)
    return nextVarArg(M, *List, PointerType::getUnqual(C.Site.getContext()))
        .front();
  size_t Operand = C.Site.arg_size() - C.Rest.size() + Taken;
  if (Taken < C.Rest.size() &&
      C.Site.getArgOperand(Operand)->getType()->isPointerTy())
    return C.Rest[Taken++].front();
  M.fatal(Code::FormatMismatch, [&](Finding &Problem) {
    Problem.Message =
        formatv("conversion {0} in the format of {1} is given no pointer",
                Taken + 1, C.Name);
    Problem.Help = "pass the address of the variable to fill";
  });
  return C.null();
}

bool Scanner::convertNumber(char Kind, StringRef Length) {
  LLVMContext &Context = C.Site.getContext();
  auto Peek = [&](uint64_t Ahead) { return peek(Ahead); };
  Type *Ty = nullptr;
  ParsedNumber Number;
  if (StringRef("aefg").contains(Kind)) {
    Ty = Length.empty()  ? Type::getFloatTy(Context)
         : Length == "l" ? Type::getDoubleTy(Context)
                         : longDoubleType(C);
    Number = parseFloat(Peek, Ty);
  } else {
    Ty = Type::getIntNTy(Context, integerWidth(C, Kind == 'p' ? "z" : Length));
    uint64_t Base = Kind == 'i'                  ? 0
                    : Kind == 'o'                ? 8
                    : Kind == 'x' || Kind == 'p' ? 16
                                                 : 10;
    Number = parseInteger(Peek, Base, 64, Kind == 'd' || Kind == 'i');
    Number.Bits = Number.Bits.trunc(Ty->getIntegerBitWidth());
  }
  Consumed += Number.Length;
  if (Number.Length && !IsSuppressed)
    store(M, nextPointer(), Ty, {{Number.Bits}});
  return Number.Length;
}

bool Scanner::convertBytes(const ByteClass &Allowed, bool IsString) {
  std::string Bytes;
  for (std::optional<uint8_t> Next;
       (Next = peek(Bytes.size())) && Allowed[*Next];)
    Bytes += char(*Next);
  Consumed += Bytes.size();
  if (!Bytes.empty() && !IsSuppressed)
    writeBytes(M, nextPointer(), IsString ? Bytes + '\0' : Bytes);
  return !Bytes.empty();
}

/// Reads what follows `%[`.
ByteClass parseClass(StringRef &Format) {
  bool IsNegated = Format.consume_front("^");
  StringRef Members = Format.substr(0, Format.find(']', 1));
  Format = Format.substr(Members.size() + 1);
  ByteClass Class;
  for (auto [Index, Byte] : enumerate(Members.bytes())) {
    bool IsRange = Byte == '-' && Index != 0 && Index + 1 != Members.size();
    for (unsigned Each = IsRange ? uint8_t(Members[Index - 1]) : Byte;
         Each <= (IsRange ? uint8_t(Members[Index + 1]) : Byte); ++Each)
      Class.set(Each);
  }
  return IsNegated ? ~Class : Class;
}

/// Returns whether the text matched.
bool Scanner::convert(StringRef &Format) {
  StringRef Start = Format;
  IsSuppressed = Format.consume_front("*");
  bool HasWidth = !Format.consumeInteger(10, Width) && Width != 0;
  StringRef Length = Format.substr(0, Format.find_first_not_of("hljztLq"));
  char Kind = Length.size() < Format.size() ? Format[Length.size()] : '\0';
  Format = Format.substr(Length.size() + 1);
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
  bool Matches = false;
  if (StringRef("diouxXpaAeEfFgG").contains(Kind)) {
    Matches = convertNumber(toLower(Kind), Length);
  } else if (StringRef("cs[").contains(Kind) && Length.empty()) {
    ByteClass Allowed = Kind == '[' ? parseClass(Format) : ~ByteClass();
    for (char Space : StringRef(Kind == 's' ? " \t\n\v\f\r" : ""))
      Allowed.reset(Space);
    Matches = convertBytes(Allowed, Kind != 'c');
  } else {
    M.unsupported(quote("%" + Start.drop_back(Format.size()).str()) +
                  " in a format");
  }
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
  return {!Matches && !Assigned && !Text(Consumed) ? EOF : Assigned, Consumed};
}

} // namespace

Scanned scan(const Call &C, size_t Index, Lookahead Text) {
  return Scanner(C, Index, Text).run(C.stringAt(C[Index]));
}

} // namespace irwhy::exec::libc
