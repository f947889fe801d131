#include "report/Marks.h"
#include "report/Paint.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

SmallVector<Mark> marksOf(const Finding &Problem) {
  SmallVector<Mark> Marks;
  for (const Note &Each : Problem.Notes)
    if (Each.Shown == Note::Style::Label && Each.Where)
      Marks.push_back({&*Each.Where, Each.Message, false});
  if (Problem.Where && (Problem.Where->Line || !Problem.Where->Text.empty()))
    Marks.push_back({&*Problem.Where, Problem.Label, true});
  auto Order = [&](const Mark &Each) {
    bool IsElsewhere = Problem.Where && Each.Where->File != Problem.Where->File;
    return std::tuple(IsElsewhere, StringRef(Each.Where->File),
                      Each.Where->Line, Each.IsPrimary);
  };
  sort(Marks,
       [&](const Mark &A, const Mark &B) { return Order(A) < Order(B); });
  return Marks;
}

bool isSameLine(const Location &A, const Location &B) {
  return A.Line == B.Line && A.Text == B.Text;
}

QuotedLine quoteLine(const Location &Where) {
  std::string Line = Where.Text;
  size_t Start =
      std::min<size_t>(Where.Column ? Where.Column - 1 : 0, Line.size());
  if (Start > MaxLineBytes / 2) {
    Line = "..." + Line.substr(Start - (MaxLineBytes / 4));
    Start = 3 + (MaxLineBytes / 4);
  }
  Line = printable(shortened(Line));
  StringRef Rest = StringRef(Line).substr(Start);
  return {Line.substr(0, Start), Rest.take_front(Where.Length).str(),
          Rest.substr(Where.Length).str()};
}

std::string labelOf(const Finding &Problem) {
  return formatv("{0}[{1}]", nameOf(Problem.Level), nameOf(Problem.Kind));
}

std::string describePlace(const Location &Where) {
  std::string Text = Where.File.empty() ? "the optimized IR" : Where.File;
  if (Where.Line)
    Text += formatv(":{0}:{1}", Where.Line, Where.reportedColumn());
  if (!Where.Function.empty())
    Text += ", in " + (Where.Compiled.empty() ? displayName(Where.Function)
                                              : demangledName(Where.Function));
  if (Where.Source && Where.Compiled.empty())
    Text += formatv(", from {0}:{1}:{2}", Where.Source->File,
                    Where.Source->Line, Where.Source->Column);
  return Text;
}

SmallVector<std::pair<StringRef, std::string>>
footnotesOf(const Finding &Problem) {
  SmallVector<std::pair<StringRef, std::string>> Footnotes;
  // The marks show the IR or its source, and this the other.
  if (const std::optional<Location> &Where = Problem.Where;
      Where && Where->Source && !Where->Source->Text.empty()) {
    if (Where->Compiled.empty())
      Footnotes.emplace_back("source",
                             shortened(StringRef(Where->Source->Text).trim()));
    else
      Footnotes.emplace_back("ir", shortened(Where->Compiled));
  }
  for (const Note &Each : Problem.Notes)
    if (Each.Shown == Note::Style::Remark)
      Footnotes.emplace_back("note", Each.Message);
  bool CountsUses = is_contained(
      {Code::UninitializedLoad, Code::UndefConstant, Code::PoisonConstant},
      Problem.Kind);
  if (Problem.Count > 1)
    Footnotes.emplace_back(
        "note", (CountsUses ? "its value is used " : "this happens ") +
                    countOf(Problem.Count, "time") + " in the run");
  if (Problem.Exploited && Problem.Exploited->What == Exploitation::Kind::None)
    Footnotes.emplace_back("note", "no pass exploits it on this run");
  if (!Problem.Help.empty())
    Footnotes.emplace_back("help", Problem.Help);
  return Footnotes;
}

} // namespace irwhy
