#include "ir/Markdown.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace irwhy {
namespace {

struct CodeBlock {
  /// Its first line, from 0.
  size_t First;
  std::vector<std::string> Lines = {};
};

} // namespace

StringRef takeGlobalName(StringRef &Text) {
  StringRef Start = Text.substr(Text.find('@'));
  Text = Start.substr(1);
  Text = Text.consume_front("\"")
             ? Text.split('"').second
             : Text.drop_while([](char Each) {
                 return isAlnum(Each) || StringRef("-$._").contains(Each);
               });
  return Start.drop_back(Text.size());
}

StringRef functionDefinedBy(StringRef Line) {
  return Line.ltrim().starts_with("define ") ? takeGlobalName(Line) : "";
}

/// With spaces in place of the marks of a quotation.
static std::string unquoted(StringRef Line) {
  StringRef Rest = Line.ltrim("> ");
  return std::string(Line.size() - Rest.size(), ' ') + Rest.str();
}

/// The same, and with spaces in place of HTML's and BBCode's tags for code.
static std::string withoutMarkup(StringRef Line) {
  static const Regex Before(R"(^.*(<(pre|code)[^>]*>|\[code[^]]*\]))"),
      After(R"((</(pre|code)>|\[/code\]).*)");
  std::string Bare = After.sub("", unquoted(Line));
  if (SmallVector<StringRef> Found; Before.match(Bare, &Found))
    std::fill_n(Bare.begin(), Found[0].size(), ' ');
  return Bare;
}

/// An instruction alone is a part that the writer is talking about.
static bool startsEntity(StringRef Line) {
  static const Regex TopLevel(
      R"(^ *((define|declare) [^(]*@.*\(|define .*@.*\{|attributes #[0-9]+ =|)"
      R"(target (triple|datalayout) =|@[^ ]+ = .*(global|constant|alias) |)"
      R"(%[^ ]+ = type |![-a-z._0-9]+ = ))");
  return TopLevel.match(Line);
}

/// Outside a fence, a block is a run of functions and globals amid the prose.
/// Empty if nothing marks \p Text as a post, since what is taken for prose
/// would then be a mistake in a file of IR.
static std::vector<CodeBlock> findCodeBlocks(StringRef Text) {
  std::vector<CodeBlock> Blocks;
  StringRef Fence;
  bool IsPost = false, IsInBlock = false, IsInFunction = false,
       HasProse = false;
  for (auto [Index, Line] : enumerate(linesOf(Text))) {
    StringRef Bare = Line.ltrim("> \t").rtrim();
    if (!Fence.empty()) {
      // People often put the closing fence right after the last brace.
      size_t End = Bare.ends_with(Fence) ? Line.find(Fence) : StringRef::npos;
      Blocks.back().Lines.push_back(unquoted(Line.take_front(End)));
      if (End != StringRef::npos)
        Fence = "";
      continue;
    }
    if ((Bare.starts_with("```") || Bare.starts_with("~~~")) &&
        !Bare.ltrim('`').contains('`')) {
      Fence = Bare.take_while([&](char Each) { return Each == Bare.front(); });
      StringRef Rest = Bare.drop_front(Fence.size());
      Blocks.push_back({Index + 1});
      // And the first line right after the opening one.
      if (startsEntity(Rest))
        Blocks.back() = {
            Index, {std::string(Rest.data() - Line.data(), ' ') + Rest.str()}};
      IsPost = true;
      IsInBlock = IsInFunction = false;
      continue;
    }
    std::string Code = withoutMarkup(Line);
    StringRef Trimmed = StringRef(Code).trim();
    bool IsCode = IsInFunction || startsEntity(Code);
    IsPost |=
        Code != unquoted(Line) || (IsCode && !IsInFunction &&
                                   (Line.ltrim().starts_with(">") ||
                                    (HasProse && Line.starts_with("    "))));
    if (IsCode && !IsInBlock)
      Blocks.push_back({Index});
    IsInBlock = IsCode || (IsInBlock && (Trimmed.empty() || Trimmed[0] == ';'));
    HasProse |= !IsCode && !Line.empty() && isUpper(Line.front());
    if (!functionDefinedBy(Code).empty() || Trimmed == "}")
      IsInFunction = IsCode && !Trimmed.ends_with("}");
    if (IsInBlock)
      Blocks.back().Lines.push_back(std::move(Code));
  }
  if (!IsPost)
    Blocks.clear();
  return Blocks;
}

std::vector<PostedIR> findIRInPost(StringRef Text) {
  std::vector<PostedIR> Versions;
  StringSet<> Defined;
  size_t Written = 0;
  // A few are enough to say that there are too many.
  constexpr size_t MaxVersions = 3;
  for (const CodeBlock &Block : findCodeBlocks(Text)) {
    if (none_of(Block.Lines, startsEntity))
      continue;
    if (Versions.empty() || any_of(Block.Lines, [&](StringRef Line) {
          return Defined.contains(functionDefinedBy(Line));
        })) {
      if (Versions.size() == MaxVersions)
        break;
      Versions.push_back({"", unsigned(Block.First + 1)});
      Defined.clear();
      Written = 0;
    }
    std::string &Module = Versions.back().Text;
    Module.append(Block.First - Written, '\n');
    for (const std::string &Line : Block.Lines) {
      if (StringRef Name = functionDefinedBy(Line); !Name.empty())
        Defined.insert(Name);
      // A command is often shown above its output.
      Module += (StringRef(Line).ltrim().starts_with("$ ") ? "" : Line) + '\n';
    }
    Written = Block.First + Block.Lines.size();
  }
  return Versions;
}

} // namespace irwhy
