#include "support/Demangle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Demangle/ItaniumDemangle.h"

using namespace llvm;

namespace irwhy {
namespace {

constexpr size_t MaxNameBytes = 400;

/// Prints an Itanium name, but stops soon after MaxNameBytes. A mangled name
/// refers back to its own parts, so a short one can expand to gigabytes.
class NamePrinter final : public itanium_demangle::OutputBuffer {
  using Node = itanium_demangle::Node;

public:
  explicit NamePrinter(bool WithSignature) : WithSignature(WithSignature) {}
  ~NamePrinter() override { std::free(getBuffer()); }

  void printLeft(const Node &N) override {
    if (!WithSignature && !Outermost && getCurrentPosition() == 0 &&
        N.getKind() == Node::KFunctionEncoding) {
      Outermost = &N;
      static_cast<const itanium_demangle::FunctionEncoding &>(N)
          .getName()
          ->print(*this);
    } else if (getCurrentPosition() <= MaxNameBytes) {
      OutputBuffer::printLeft(N);
    }
  }
  void printRight(const Node &N) override {
    if (&N != Outermost && getCurrentPosition() <= MaxNameBytes)
      OutputBuffer::printRight(N);
  }

private:
  bool WithSignature;
  /// The function whose signature is left out.
  const Node *Outermost = nullptr;
};

} // namespace

/// What an escape of Rust's legacy mangling stands for, such as `LT` in `$LT$`.
/// Zero if it is none, or is not ASCII.
static char decodeRustEscape(StringRef Escape) {
  if (unsigned Point = 0;
      Escape.starts_with("u") && to_integer(Escape.drop_front(), Point, 16))
    return Point >= ' ' && Point <= '~' ? char(Point) : '\0';
  return StringSwitch<char>(Escape)
      .Case("LT", '<')
      .Case("GT", '>')
      .Case("LP", '(')
      .Case("RP", ')')
      .Case("RF", '&')
      .Case("BP", '*')
      .Case("SP", '@')
      .Case("C", ',')
      .Default('\0');
}

/// rustc's legacy scheme is Itanium's for a nested name. Its last part is a
/// hash, `h` and 16 digits, and punctuation is escaped. LLVM's demangler leaves
/// both, as in
/// `_$LT$T$u20$as$u20$core..any..Any$GT$::type_id::h0123456789abcdef`.
static std::string tidyLegacyRust(StringRef Name) {
  constexpr size_t HashDigits = 16;
  // A suffix such as `.llvm.123` has become " (.llvm.123)".
  auto [Path, Hash] = Name.split(" (.").first.rsplit("::h");
  if (Hash.size() != HashDigits || !all_of(Hash, isHexDigit))
    return Name.str();
  std::string Result;
  while (!Path.empty()) {
    // A part that would start with an escape has `_` in front.
    if (Path.starts_with("_$") && (Result.empty() || Result.ends_with("::")))
      Path = Path.drop_front();
    auto [Escape, Rest] = Path.drop_front().split('$');
    if (char Decoded =
            Path.starts_with("$") ? decodeRustEscape(Escape) : '\0') {
      Result += Decoded;
      Path = Rest;
    } else if (Path.consume_front("..")) {
      Result += "::";
    } else {
      Result += Path.front();
      Path = Path.drop_front();
    }
  }
  return Result;
}

static std::string demangleSymbol(StringRef Symbol, bool WithSignature) {
  // The demanglers recurse on the nesting of a name.
  constexpr size_t MaxSymbolBytes = 8192;
  std::string Name = Symbol.str();
  if (Symbol.size() > MaxSymbolBytes)
    return Name;
  if (ItaniumPartialDemangler Parsed;
      Symbol.starts_with("_Z") && !Parsed.partialDemangle(Name.c_str())) {
    NamePrinter Printer(WithSignature);
    Name = tidyLegacyRust(Parsed.finishDemangle(&Printer));
  } else if (Symbol.starts_with("_R")) {
    Name = demangle(Symbol);
  }
  if (Name != Symbol && Name.size() > MaxNameBytes)
    Name.replace(MaxNameBytes, std::string::npos, "...");
  return Name;
}

std::string demangledBaseName(StringRef Symbol) {
  return demangleSymbol(Symbol, /*WithSignature=*/false);
}

std::string demangledName(StringRef Symbol) {
  constexpr size_t MaxSignatureBytes = 60;
  std::string Whole = demangleSymbol(Symbol, /*WithSignature=*/true),
              Base = demangledBaseName(Symbol);
  return Whole.size() > Base.size() + MaxSignatureBytes ? Base + "(...)"
                                                        : Whole;
}

std::string displayName(StringRef Symbol) {
  std::string Name = demangledName(Symbol);
  return Name == Symbol ? "@" + Name : Name;
}

/// The length of the quotation that \p Text starts with, or else 1.
static size_t lengthOfQuotation(StringRef Text) {
  char Quote = Text.front();
  if (Quote != '`' && Quote != '"')
    return 1;
  for (size_t At = 1; At < Text.size(); ++At) {
    if (Text[At] == Quote)
      return At + 1;
    if (Quote == '"' && Text[At] == '\\')
      ++At;
  }
  return 1;
}

/// The symbol that \p Text starts with, with its quotes if it has any.
static StringRef takeSymbol(StringRef Text) {
  if (Text.starts_with('"'))
    return Text.take_front(lengthOfQuotation(Text));
  // A final dot ends the sentence.
  return Text
      .take_while(
          [](char C) { return isAlnum(C) || StringRef("_$.").contains(C); })
      .rtrim('.');
}

std::string replaceNames(
    StringRef Message,
    function_ref<std::string(StringRef Name, StringRef Rest)> Replace) {
  std::string Result;
  while (!Message.empty()) {
    bool IsName = Message.starts_with('@') || Message.starts_with('%');
    StringRef Piece =
        Message.take_front(IsName ? 1 + takeSymbol(Message.drop_front()).size()
                                  : lengthOfQuotation(Message));
    Message = Message.drop_front(Piece.size());
    Result += IsName ? Replace(Piece, Message) : Piece.str();
  }
  return Result;
}

std::string demangleWithin(StringRef Message) {
  return replaceNames(Message, [](StringRef Name, StringRef Rest) {
    StringRef Symbol = Name.drop_front().trim('"');
    // In `@f(1, 2)`, the arguments take the place of the parameters.
    std::string Demangled = Rest.starts_with('(') ? demangledBaseName(Symbol)
                                                  : demangledName(Symbol);
    return Name.starts_with('%') || Demangled == Symbol ? Name.str()
                                                        : Demangled;
  });
}

bool isStandardLibrarySymbol(StringRef Symbol) {
  std::string Name = demangledBaseName(Symbol);
  // Rust names a trait's method `<Type as Trait>::method`.
  StringRef Path = StringRef(Name).ltrim("<&");
  return Name != Symbol && Path.contains("::") &&
         is_contained({"std", "__gnu_cxx", "core", "alloc"},
                      Path.split("::").first);
}

} // namespace irwhy
