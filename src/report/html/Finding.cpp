// One finding, among the lines around it.

#include "report/Marks.h"
#include "report/Paint.h"
#include "report/html/Page.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::html {

static constexpr unsigned ContextLines = 4;

static Object plainRow(const Twine &Number, StringRef Text) {
  return Object{{"kind", ""},
                {"number", Number.str()},
                {"before", text(shortened(Text.rtrim()))},
                {"marked", nullptr},
                {"after", ""},
                {"labels", nullptr}};
}

/// For the marks on one line. The last is the one that is underlined.
static Object markedRow(ArrayRef<Mark> Marks) {
  auto RoleOf = [](const Mark &Each) {
    return Each.IsPrimary ? "primary" : "secondary";
  };
  Array Labels;
  for (const Mark &Each : Marks)
    if (!Each.Label.empty())
      Labels.push_back(Object{
          {"role", RoleOf(Each)},
          {"indent", std::string(widthOf(quoteLine(*Each.Where).Before), ' ')},
          {"words", prose(Each.Label)}});
  const Location &Where = *Marks.back().Where;
  auto [Before, Marked, After] = quoteLine(Where);
  return Object{{"kind", RoleOf(Marks.back())},
                {"number", Where.Line ? utostr(Where.Line) : ""},
                {"before", text(Before)},
                {"marked", text(Marked)},
                {"after", text(After)},
                {"labels", std::move(Labels)}};
}

/// None unless the file is known, and still has the lines that \p Marks quote.
static SmallVector<StringRef> linesOf(ArrayRef<Mark> Marks,
                                      const PageContext &Context) {
  SmallVector<StringRef> Lines;
  if (auto File = Context.Files.find(Marks.front().Where->File);
      File != Context.Files.end())
    StringRef(File->second).rtrim().split(Lines, '\n');
  for (const Mark &Each : Marks)
    if (size_t Index = size_t(Each.Where->Line) - 1;
        Index >= Lines.size() || Lines[Index].rtrim() != Each.Where->Text)
      return {};
  return Lines;
}

/// For the marks in one file.
static Array rowsOf(ArrayRef<Mark> Marks, const PageContext &Context) {
  SmallVector<StringRef> Lines = linesOf(Marks, Context);
  Array Rows;
  size_t Last = 0;
  auto AdvanceTo = [&](size_t Line) {
    if (size_t Before = std::exchange(Last, Line); Before && Line > Before + 1)
      Rows.push_back(plainRow("⋮", ""));
  };
  auto AddContext = [&](size_t From, size_t To) {
    for (size_t Line = std::max(From, Last + 1);
         Line < To && Line <= Lines.size(); ++Line) {
      AdvanceTo(Line);
      Rows.push_back(plainRow(Twine(Line), Lines[Line - 1]));
    }
  };
  while (!Marks.empty()) {
    const Location &Where = *Marks.front().Where;
    ArrayRef<Mark> Here = Marks.take_while(
        [&](const Mark &Each) { return isSameLine(*Each.Where, Where); });
    Marks = Marks.drop_front(Here.size());
    AddContext(Where.Line - std::min(Where.Line, ContextLines), Where.Line);
    AdvanceTo(Where.Line);
    Rows.push_back(markedRow(Here));
    AddContext(0, std::min(Where.Line + ContextLines + 1,
                           Marks.empty() ? UINT_MAX : Marks[0].Where->Line));
  }
  return Rows;
}

/// \p Problem with a label on each line that a note cites. At a terminal, "on
/// line 23" is enough, but the reader of a page may not have the file.
static Finding withCitedLines(const Finding &Problem) {
  SmallVector<Mark> Marks = marksOf(Problem);
  Finding Labelled = Problem;
  for (const Note &Each : Problem.Notes) {
    if (!Each.Where || !Each.Where->Line || Each.Where->Text.empty() ||
        any_of(Marks, [&](const Mark &Known) {
          return Known.Where->File == Each.Where->File &&
                 isSameLine(*Known.Where, *Each.Where);
        }))
      continue;
    Marks.push_back({&*Each.Where, "", /*IsPrimary=*/false});
    Labelled.Notes.push_back(
        {"see the note below", Each.Where, Note::Style::Label});
  }
  return Labelled;
}

Object describeFinding(const Finding &Problem, const PageContext &Context) {
  Array Excerpts, Footnotes;
  Finding Labelled = withCitedLines(Problem);
  SmallVector<Mark> All = marksOf(Labelled);
  for (ArrayRef Rest = All; !Rest.empty();) {
    ArrayRef<Mark> InFile = Rest.take_while([&](const Mark &Each) {
      return Each.Where->File == Rest.front().Where->File;
    });
    const Location &Named = Excerpts.empty() && Problem.Where
                                ? *Problem.Where
                                : *InFile.front().Where;
    Excerpts.push_back(Object{{"place", text(describePlace(Named))},
                              {"rows", rowsOf(InFile, Context)}});
    Rest = Rest.drop_front(InFile.size());
  }
  for (const auto &[Kind, Text] : footnotesOf(Problem))
    Footnotes.push_back(Object{{"kind", Kind}, {"words", prose(Text)}});
  return Object{{"severity", nameOf(Problem.Level)},
                {"label", labelOf(Problem)},
                {"message", prose(Problem.Message)},
                {"excerpts", std::move(Excerpts)},
                {"footnotes", std::move(Footnotes)}};
}

} // namespace irwhy::html
