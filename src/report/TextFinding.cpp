// One finding, with its lines quoted and underlined.

#include "report/Marks.h"
#include "report/Paint.h"
#include "report/TextReport.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {
namespace {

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
      Accent(Problem.Level == Severity::Error ? Colour::RED : Colour::YELLOW),
      Marks(marksOf(Problem)) {
  for (const Mark &Each : Marks)
    GutterWidth = std::max(GutterWidth, utostr(Each.Where->Line).size());
}

void FindingWriter::gutter(const Twine &Left, StringRef Bar) {
  std::string Text = Left.str();
  OS.indent(GutterWidth - std::min(GutterWidth, Text.size()));
  paint(OS, Colour::BLUE, Text + Bar.str());
}

void FindingWriter::position(const Location &Where) {
  gutter("", "-->");
  OS << ' ' << printable(describePlace(Where)) << '\n';
}

void FindingWriter::underline(const Mark &Each, bool ShowLine) {
  const Location &Where = *Each.Where;
  auto [Before, Marked, After] = quoteLine(Where);
  if (ShowLine) {
    gutter(Where.Line ? Twine(Where.Line) : "", " |");
    OS << ' ' << Before << Marked << After << '\n';
  }
  gutter("", " |");
  OS.indent(1 + widthOf(Before));
  paint(OS, Each.IsPrimary ? Accent : Colour::BLUE,
        std::string(std::max<size_t>(widthOf(Marked), 1),
                    Each.IsPrimary ? '^' : '-') +
            (Each.Label.empty() ? "" : " ") + Each.Label.str());
  OS << '\n';
}

/// Two marks that lie far apart on a long line each need their own part of it.
bool isQuotedAlike(const Location &A, const Location &B) {
  auto TextOf = [](const Location &Where) {
    auto [Before, Marked, After] = quoteLine(Where);
    return Before + Marked + After;
  };
  return isSameLine(A, B) && TextOf(A) == TextOf(B);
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
    underline(Each, !Last || !isQuotedAlike(*Last, *Each.Where));
    Last = Each.Where;
  }
}

void FindingWriter::footnote(StringRef Kind, StringRef Text) {
  gutter("", " =");
  paint(OS, Colour::SAVEDCOLOR, " " + Kind.str() + ":");
  OS << ' ' << printable(Text) << '\n';
}

void FindingWriter::write() {
  paint(OS, Accent, labelOf(Problem));
  paint(OS, Colour::SAVEDCOLOR, ": " + Problem.Message);
  OS << '\n';
  if (Problem.Where)
    position(*Problem.Where);
  if (!Marks.empty())
    snippet();
  for (const auto &[Kind, Text] : footnotesOf(Problem))
    footnote(Kind, Text);
}

} // namespace

void writeText(raw_ostream &OS, const Finding &Problem) {
  FindingWriter(OS, Problem).write();
}

} // namespace irwhy
