#include "ir/Markdown.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace irwhy {
namespace {

struct CodeBlock {
  /// Of the line after its fence, from 0.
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

/// A quotation with no fence in it counts as one block.
static std::vector<CodeBlock> findCodeBlocks(StringRef Text) {
  std::vector<CodeBlock> Fenced, Quoted;
  StringRef Fence;
  bool WasQuoted = false;
  for (auto [Index, Line] : enumerate(linesOf(Text))) {
    StringRef Bare = Line.ltrim("> \t").rtrim();
    bool IsQuoted = Line.ltrim().starts_with(">");
    if (!Fence.empty()) {
      // People often put the closing fence right after the last brace.
      size_t End = Bare.ends_with(Fence) ? Line.find(Fence) : StringRef::npos;
      Fenced.back().Lines.push_back(unquoted(Line.take_front(End)));
      if (End != StringRef::npos)
        Fence = "";
    } else if ((Bare.starts_with("```") || Bare.starts_with("~~~")) &&
               !Bare.ltrim('`').contains('`')) {
      Fence = Bare.take_while([&](char Each) { return Each == Bare.front(); });
      Fenced.push_back({Index + 1});
    } else if (IsQuoted) {
      if (!WasQuoted)
        Quoted.push_back({Index});
      Quoted.back().Lines.push_back(unquoted(Line));
    }
    WasQuoted = IsQuoted && !Quoted.empty();
  }
  return Fenced.empty() ? Quoted : Fenced;
}

/// A block of instructions alone is a part that the writer is talking about.
static bool holdsIR(const CodeBlock &Block) {
  static const Regex TopLevel(
      R"(^ *((define|declare) [^(]*@.*\(|define .*@.*\{|attributes #[0-9]+ =|)"
      R"(target (triple|datalayout) =|@[^ ]+ = .*(global|constant) |)"
      R"(%[^ ]+ = type |![0-9]+ = ))");
  return any_of(Block.Lines,
                [](StringRef Line) { return TopLevel.match(Line); });
}

std::vector<PostedIR> findIRInPost(StringRef Text) {
  std::vector<PostedIR> Versions;
  StringSet<> Defined;
  size_t Written = 0;
  // A few are enough to say that there are too many.
  constexpr size_t MaxVersions = 3;
  for (const CodeBlock &Block : findCodeBlocks(Text)) {
    if (!holdsIR(Block))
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
