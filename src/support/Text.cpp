#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Locale.h"

using namespace llvm;

namespace irwhy {

std::string printable(StringRef Text) {
  std::string Result = Text.str();
  for (char &C : Result)
    if (isASCII(C) && !isPrint(C))
      C = isSpace(C) ? ' ' : '?';
  return Result;
}

std::string asUTF8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

size_t widthOf(StringRef Text) {
  int Columns = sys::locale::columnWidth(Text);
  return Columns < 0 ? Text.size() : Columns;
}

SmallVector<StringRef, 0> linesOf(StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n');
  return Lines;
}

StringRef lastLineOf(StringRef Text) {
  Text = Text.rtrim();
  return Text.substr(Text.rfind('\n') + 1);
}

std::string quote(StringRef Text, size_t MaxBytes) {
  std::string Result = "\"";
  raw_string_ostream(Result).write_escaped(Text.take_front(MaxBytes),
                                           /*UseHexEscapes=*/true);
  return Result + (Text.size() > MaxBytes ? "\"..." : "\"");
}

// sys::printArg leaves `<`, `(` and `;` bare, and pipelines are full of them.
static std::string shellWord(StringRef Word) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("_-+=/.,:@%").contains(C);
  };
  if (!Word.empty() && all_of(Word, IsPlain))
    return Word.str();
  // `-passes='...'` is how LLVM's users write it.
  size_t Bare = Word.find('=') + 1;
  if (!all_of(Word.take_front(Bare), IsPlain))
    Bare = 0;
  std::string Result = Word.take_front(Bare).str() + "'";
  for (char C : Word.drop_front(Bare))
    Result += C == '\'' ? StringRef("'\\''") : StringRef(&C, 1);
  return Result + "'";
}

std::string shellCommand(ArrayRef<std::string> Words) {
  return join(map_range(Words, shellWord), " ");
}

std::string safeFileName(StringRef Text) {
  constexpr size_t MaxBytes = 100;
  std::string Name = Text.take_front(MaxBytes).str();
  std::ranges::replace_if(
      Name, [](char C) { return !isAlnum(C) && C != '.' && C != '_'; }, '-');
  return Name;
}

std::string countOf(uint64_t Count, StringRef Noun) {
  return formatv("{0:N} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

std::string listOf(ArrayRef<std::string> Items) {
  constexpr size_t MaxNamed = 8;
  if (Items.size() > MaxNamed)
    return join(Items.take_front(MaxNamed), ", ") + " and " +
           utostr(Items.size() - MaxNamed) + " more";
  return Items.size() < 2
             ? join(Items, "")
             : join(Items.drop_back(), ", ") + " and " + Items.back();
}

std::string ordinal(unsigned Number) {
  return (Twine(Number) + getOrdinalSuffix(Number)).str();
}

} // namespace irwhy
