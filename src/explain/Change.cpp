// What one step did to the module, as a unified diff.

#include "explain/Case.h"
#include "support/Diff.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {
namespace {

constexpr size_t ContextLines = 3;

struct Listing {
  std::vector<StringRef> Lines;
  /// What is compared.
  std::vector<std::string> Keys;
  /// The function that each line is in.
  std::vector<StringRef> Functions;
};

/// Metadata and attribute groups are renumbered by changes far away.
std::string withoutNumbers(StringRef Line) {
  std::string Key;
  for (char C : Line)
    if (!isDigit(C) || !(Key.ends_with('!') || Key.ends_with('#')))
      Key += C;
  return Key;
}

Listing list(StringRef Text) {
  Listing Result;
  StringRef Function;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.starts_with("!") || Line.starts_with("attributes #"))
      continue;
    if (Line.starts_with("define "))
      Function = Line.split('@').second.split('(').first.trim('"');
    Line = Line.split("; preds = ").first.rtrim();
    Result.Lines.push_back(Line);
    Result.Keys.push_back(withoutNumbers(Line));
    Result.Functions.push_back(Function);
    if (Line == "}")
      Function = "";
  }
  return Result;
}

} // namespace

void addChange(const Case &Asked, const Step &Which, Report &Result) {
  auto Texts = Asked.Passes->textAround(Which);
  if (!Texts)
    return;
  Listing Old = list(Texts->first), New = list(Texts->second);
  std::vector<Edit> Edits = diffLines(Old.Keys, New.Keys);
  BitVector Shown(Edits.size());
  for (auto [Index, Each] : enumerate(Edits))
    if (Each.What != Edit::Kind::Keep)
      Shown.set(Index - std::min(Index, ContextLines),
                std::min(Edits.size(), Index + ContextLines + 1));

  SmallVector<StringRef> Changed;
  size_t Header = 0;
  for (unsigned Index : Shown.set_bits()) {
    auto [What, Line] = Edits[Index];
    const Listing &From = What == Edit::Kind::Add ? New : Old;
    if (Index == 0 || !Shown[Index - 1]) {
      Header = Result.Diff.size();
      Result.Diff.emplace_back("@@");
    }
    if (StringRef Function = From.Functions[Line];
        What != Edit::Kind::Keep && !Function.empty()) {
      Changed.push_back(Function);
      if (Result.Diff[Header] == "@@")
        Result.Diff[Header] += " in @" + Function.str();
    }
    char Sign = What == Edit::Kind::Keep  ? ' '
                : What == Edit::Kind::Add ? '+'
                                          : '-';
    Result.Diff.push_back(Sign + From.Lines[Line].str());
  }
  // A pass over the whole module is placed in a function if it changed just
  // one.
  if (!Changed.empty() && all_equal(Changed))
    Result.Pass->Function = Changed.front();
}

} // namespace irwhy
