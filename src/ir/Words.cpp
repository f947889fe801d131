#include "ir/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace irwhy {

/// The length of the name or the quoted string that \p Text starts with.
static size_t lengthOfName(StringRef Text) {
  if (Text.starts_with('"'))
    return std::min(Text.find('"', 1), Text.size() - 1) + 1;
  return Text
      .take_while(
          [](char C) { return isAlnum(C) || StringRef("_.$-").contains(C); })
      .size();
}

static size_t lengthOfParentheses(StringRef Text) {
  int Depth = 0;
  for (auto [Index, C] : enumerate(Text)) {
    Depth += (C == '(') - (C == ')');
    if (Depth <= 0)
      return Index == 0 ? 0 : Index + 1;
  }
  return 0;
}

static void
rewriteLine(StringRef Line,
            function_ref<std::optional<std::string>(const Word &)> Replace,
            std::string &Result) {
  StringRef Rest = Line;
  while (!Rest.empty() && !Rest.starts_with(';')) {
    size_t Lead = Rest.starts_with(", !") ? 2 : 0;
    char Sigil = StringRef("!@%#$").contains(Rest[Lead]) ? Rest[Lead] : '\0';
    size_t End =
        Lead + bool(Sigil) + lengthOfName(Rest.substr(Lead + bool(Sigil)));
    StringRef Name = Rest.slice(Lead, End), After = Rest.substr(End);
    size_t Tail = Sigil ? 0 : lengthOfParentheses(After);
    if (Lead && After.starts_with(" !"))
      Tail = 2 + lengthOfName(After.substr(2));
    else if (!Sigil && After.starts_with("=\""))
      Tail = 1 + lengthOfName(After.substr(1));

    std::optional<std::string> Other;
    if (End != 0 && !After.starts_with(':') &&
        (!Sigil || Sigil == '@' || (Lead && Tail)))
      Other = Replace({Name.trim('"'), Rest.take_front(End + Tail), Line});
    size_t Done = Other ? End + Tail : std::max<size_t>(End, 1);
    Result += Other ? *Other : Rest.take_front(Done);
    Rest = Rest.substr(Done);
  }
  Result += Rest;
}

std::string
rewriteWords(StringRef Text,
             function_ref<std::optional<std::string>(const Word &)> Replace) {
  std::string Result;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.starts_with('!'))
      Result += Line;
    else
      rewriteLine(Line, Replace, Result);
    Result += '\n';
  }
  return Result;
}

bool isUnknownKeyword(StringRef Name) {
  if (!Regex("^[a-z_][a-z0-9_]*$").match(Name))
    return false;
  LLVMContext Context;
  SourceMgr Sources;
  SMDiagnostic Ignored;
  std::string Terminated = Name.str();
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Terminated), SMLoc());
  LLLexer Lexer(Terminated, Sources, Ignored, Context);
  return Lexer.Lex() == lltok::Error;
}

std::string withOpaqueWords(StringRef Text) {
  StringMap<bool> IsUnknown;
  return rewriteWords(
      Text, [&](const Word &Each) -> std::optional<std::string> {
        if (!isAlpha(Each.Whole.front()) || Each.Line.starts_with("@"))
          return std::nullopt;
        auto [Known, IsNew] = IsUnknown.try_emplace(Each.Name);
        if (IsNew)
          Known->second = isUnknownKeyword(Each.Name);
        if (!Known->second)
          return std::nullopt;
        // The same word gets the same number in every module, and one not in
        // use.
        constexpr unsigned FirstFree = 256;
        if (Each.Name.ends_with("cc"))
          return "cc " + utostr(FirstFree + (xxh3_64bits(Each.Name) %
                                             (CallingConv::MaxID - FirstFree)));
        return ("\"" + Each.Name + "\"=\"" + OpaqueAttribute + "\"").str();
      });
}

} // namespace irwhy
