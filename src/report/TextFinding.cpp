// One finding, with its lines quoted and underlined.

#include "report/Paint.h"
#include "report/TextReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Locale.h"

using namespace llvm;

namespace irwhy {
namespace {

struct Mark {
  const Location *Where;
  StringRef Label;
  bool IsPrimary;
};

class FindingWriter {
public:
  FindingWriter(raw_ostream &OS, const Finding &Problem);
  void write();

private:
  void gutter(const Twine &Left, StringRef Bar);
  void position(const Location &Where);
  void snippet();
  void underline(const Mark &Each, bool ShowLine);
  void footnote(StringRef Kind, StringRef Text);

  raw_ostream &OS;
  const Finding &Problem;
  Colour Accent;
  SmallVector<Mark> Marks;
  size_t GutterWidth = 1;
};

FindingWriter::FindingWriter(raw_ostream &OS, const Finding &Problem)
    : OS(OS), Problem(Problem),
      Accent(Problem.Level == Severity::Error ? Colour::RED : Colour::YELLOW) {
  for (const Note &Each : Problem.Notes)
    if (Each.Shown == Note::Style::Label && Each.Where)
      Marks.push_back({&*Each.Where, Each.Message, false});
  if (Problem.Where)
    Marks.push_back({&*Problem.Where, Problem.Label, true});
  // The file of the finding itself comes first.
  auto Order = [&](const Mark &Each) {
    bool IsElsewhere = Problem.Where && Each.Where->File != Problem.Where->File;
    return std::tuple(IsElsewhere, StringRef(Each.Where->File),
                      Each.Where->Line, Each.IsPrimary);
  };
  sort(Marks,
       [&](const Mark &A, const Mark &B) { return Order(A) < Order(B); });
  for (const Mark &Each : Marks)
    GutterWidth = std::max(GutterWidth, utostr(Each.Where->Line).size());
}

void FindingWriter::gutter(const Twine &Left, StringRef Bar) {
  std::string Text = Left.str();
  OS.indent(GutterWidth - std::min(GutterWidth, Text.size()));
  paint(OS, Colour::BLUE, Text + Bar.str());
}

void FindingWriter::position(const Location &Where) {
  std::string Text = Where.File.empty() ? "the optimized IR" : Where.File;
  if (Where.Line)
    Text += formatv(":{0}:{1}", Where.Line, Where.reportedColumn());
  if (!Where.Function.empty())
    Text += Where.Compiled.empty() ? ", in @" + Where.Function
                                   : ", in " + demangle(Where.Function);
  if (Where.Source && Where.Compiled.empty())
    Text += formatv(", from {0}:{1}:{2}", Where.Source->File,
                    Where.Source->Line, Where.Source->Column);
  gutter("", "-->");
  OS << ' ' << printable(Text) << '\n';
}

void FindingWriter::underline(const Mark &Each, bool ShowLine) {
  const Location &Where = *Each.Where;
  std::string Line = Where.Text;
  size_t Start =
      std::min<size_t>(Where.Column ? Where.Column - 1 : 0, Line.size());
  if (Start > MaxLineBytes / 2) {
    Line = "..." + Line.substr(Start - (MaxLineBytes / 4));
    Start = 3 + (MaxLineBytes / 4);
  }
  Line = printable(shortened(Line));
  if (ShowLine) {
    gutter(Where.Line ? Twine(Where.Line) : "", " |");
    OS << ' ' << Line << '\n';
  }
  auto Columns = [](StringRef Text) {
    int Width = sys::locale::columnWidth(Text);
    return Width < 0 ? Text.size() : size_t(Width);
  };
  size_t Length =
      std::max<size_t>(Columns(StringRef(Line).substr(Start, Where.Length)), 1);
  gutter("", " |");
  OS.indent(1 + Columns(StringRef(Line).take_front(Start)));
  paint(OS, Each.IsPrimary ? Accent : Colour::BLUE,
        std::string(Length, Each.IsPrimary ? '^' : '-') +
            (Each.Label.empty() ? "" : " ") + Each.Label.str());
  OS << '\n';
}

void FindingWriter::snippet() {
  gutter("", " |");
  OS << '\n';
  const Location *Last = nullptr;
  for (const Mark &Each : Marks) {
    if (Last && Each.Where->File != Last->File) {
      position(*Each.Where);
    } else if (Last && Each.Where->Line > Last->Line + 1) {
      paint(OS, Colour::BLUE, "...");
      OS << '\n';
    }
    underline(Each, !Last || Last->Line != Each.Where->Line ||
                        Last->Text != Each.Where->Text);
    Last = Each.Where;
  }
}

void FindingWriter::footnote(StringRef Kind, StringRef Text) {
  gutter("", " =");
  paint(OS, Colour::SAVEDCOLOR, " " + Kind.str() + ":");
  OS << ' ' << printable(Text) << '\n';
}

void FindingWriter::write() {
  paint(OS, Accent,
        formatv("{0}[{1}]",
                Problem.Level == Severity::Error ? "error" : "warning",
                nameOf(Problem.Kind))
            .str());
  paint(OS, Colour::SAVEDCOLOR, ": " + Problem.Message);
  OS << '\n';
  if (Problem.Where)
    position(*Problem.Where);
  if (!Marks.empty())
    snippet();
  // The snippet shows the IR or its source, and this the other.
  if (const std::optional<Location> &Where = Problem.Where;
      Where && Where->Source && !Where->Source->Text.empty())
    Where->Compiled.empty()
        ? footnote("source", shortened(StringRef(Where->Source->Text).trim()))
        : footnote("ir", shortened(Where->Compiled));
  for (const Note &Each : Problem.Notes)
    if (Each.Shown == Note::Style::Remark)
      footnote("note", Each.Message);
  if (!Problem.Help.empty())
    footnote("help", Problem.Help);
}

} // namespace

void writeText(raw_ostream &OS, const Finding &Problem) {
  FindingWriter(OS, Problem).write();
}

} // namespace irwhy
