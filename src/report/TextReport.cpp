#include "report/TextReport.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Locale.h"
#include <set>

using namespace llvm;

namespace irwhy {
namespace {

using Colour = raw_ostream::Colors;

constexpr size_t MaxLineBytes = 160;
constexpr size_t MaxDiffLines = 80;

/// All text goes through here, since any of it may be the user's.
void paint(raw_ostream &OS, Colour With, StringRef Text) {
  OS.changeColor(With, /*Bold=*/true) << printable(Text);
  OS.resetColor();
}

std::string shortened(StringRef Line) {
  return Line.size() > MaxLineBytes
             ? Line.take_front(MaxLineBytes).str() + "..."
             : Line.str();
}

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

void writeDiff(raw_ostream &OS, const Twine &Heading,
               ArrayRef<std::string> Diff) {
  paint(OS, Colour::SAVEDCOLOR, Heading.str());
  OS << '\n';
  for (StringRef Line : Diff.take_front(MaxDiffLines)) {
    if (!Line.starts_with(" "))
      OS.changeColor(Line.starts_with("+")   ? Colour::GREEN
                     : Line.starts_with("-") ? Colour::RED
                                             : Colour::CYAN);
    OS << StringRef(printable(shortened(Line))).rtrim();
    OS.resetColor() << '\n';
  }
  if (Diff.size() > MaxDiffLines)
    OS << "... and " << countOf(Diff.size() - MaxDiffLines, "more line")
       << ", which --format=json has\n";
  OS << '\n';
}

/// The parts of \p Diff that change a line which \p Problem points at.
std::vector<std::string> excerpt(ArrayRef<std::string> Diff,
                                 const Finding &Problem) {
  constexpr size_t Context = 4;
  // A value is known by its name, and another instruction by its operands.
  auto Start = [](StringRef Line) {
    return Line.trim()
        .split(" = ")
        .first.split(", align")
        .first.split(", !")
        .first;
  };
  std::set<std::pair<StringRef, StringRef>> Wanted;
  auto Want = [&](const std::optional<Location> &Where) {
    if (Where)
      Wanted.emplace(
          Where->Function,
          Start(Where->Compiled.empty() ? Where->Text : Where->Compiled));
  };
  Want(Problem.Where);
  for (const Note &Each : Problem.Notes)
    Want(Each.Where);

  std::vector<std::string> Parts;
  size_t Header = 0, Next = 0;
  for (auto [Index, Line] : enumerate(Diff)) {
    if (Line.starts_with("@@")) {
      Header = Index;
    } else if (!Line.starts_with(' ') &&
               Wanted.contains({StringRef(Diff[Header]).split(" in @").second,
                                Start(StringRef(Line).drop_front())})) {
      size_t First = std::max(Header + 1, Index - std::min(Index, Context));
      if (First > Next)
        Parts.push_back(Diff[Header]);
      for (Next = std::max(Next, First);
           Next != Diff.size() && Next <= Index + Context &&
           !Diff[Next].starts_with("@@");
           ++Next)
        Parts.push_back(Diff[Next]);
    }
  }
  return Parts;
}

void writeChange(raw_ostream &OS, const Report &Result) {
  std::string Heading = "what " + Result.Pass->Pass + " changed";
  std::vector<std::string> Parts;
  if (Result.Diff.size() > MaxDiffLines && !Result.Findings.empty())
    Parts = excerpt(Result.Diff, Result.Findings.front());
  if (Parts.empty())
    writeDiff(OS, Heading + ":", Result.Diff);
  else
    writeDiff(OS,
              Heading + " there (--format=json has all " +
                  countOf(Result.Diff.size(), "line") + "):",
              Parts);
}

void writeWitness(raw_ostream &OS, const Witness &Shown) {
  constexpr size_t MaxLines = 60;
  paint(OS, Colour::SAVEDCOLOR, "on this input to @" + Shown.Function + ":");
  OS << '\n';
  for (StringRef Line : ArrayRef(Shown.Lines).take_front(MaxLines))
    OS << "  " << printable(Line) << '\n';
  if (Shown.Lines.size() > MaxLines)
    OS << "... and " << countOf(Shown.Lines.size() - MaxLines, "more line")
       << ", which --format=json has\n";
  OS << '\n';
}

void writeReduction(raw_ostream &OS, const Reduction &Reduced) {
  OS << printable(Reduced.File) << " has "
     << countOf(Reduced.Instructions, "instruction")
     << formatv(", down from {0:N} in ", Reduced.InstructionsBefore)
     << countOf(Reduced.Attempts, "attempt") << '\n';
  if (!Reduced.IsComplete)
    OS << "time ran out first; reduce that file to go on\n";
  if (!Reduced.BugReport.empty())
    OS << "the bug report is in " << printable(Reduced.BugReport) << '\n';
}

void writeReproducer(raw_ostream &OS, const Reproducer &Reproduce) {
  if (!Reproduce.SavedFile.empty())
    OS << "the IR just before that pass is in "
       << printable(Reproduce.SavedFile) << '\n';
  OS << printable(Reproduce.Remark);
  if (!Reproduce.Command.empty())
    OS << ":\n  " << printable(shellCommand(Reproduce.Command));
  OS << '\n';
}

} // namespace

void writeText(raw_ostream &OS, const Finding &Problem) {
  FindingWriter(OS, Problem).write();
}

void writeText(raw_ostream &OS, const Report &Result) {
  for (const Finding &Problem : Result.Findings) {
    writeText(OS, Problem);
    OS << '\n';
    if (&Problem == &Result.Findings.front() && Result.Shown &&
        !Result.Shown->Lines.empty())
      writeWitness(OS, *Result.Shown);
  }
  if (!Result.Diff.empty())
    writeChange(OS, Result);

  constexpr StringLiteral Heading = "verdict:";
  paint(OS,
        Result.Answer == Verdict::Ok             ? Colour::GREEN
        : Result.Answer == Verdict::Inconclusive ? Colour::YELLOW
                                                 : Colour::RED,
        Heading);
  for (auto [Index, Sentence] : enumerate(Result.Summary))
    OS.indent(Index == 0 ? 1 : Heading.size() + 1)
        << printable(Sentence) << '\n';
  if (Result.Reproduce || !Result.ToReduce.empty())
    OS << '\n';
  if (Result.Reduced)
    writeReduction(OS, *Result.Reduced);
  if (Result.Reproduce)
    writeReproducer(OS, *Result.Reproduce);
  if (!Result.ToReduce.empty())
    OS << "this finds the smallest file that shows it:\n  "
       << printable(shellCommand(Result.ToReduce)) << '\n';
}

void writeKeptConstant(raw_ostream &OS, const Note &Kept) {
  const Location &Where = *Kept.Where;
  OS << printable(Where.File + (Where.Line ? ":" + utostr(Where.Line) : "") +
                  ": kept as " + Kept.Message + ": " +
                  shortened(StringRef(Where.Text).trim()))
     << '\n';
}

void writeText(raw_ostream &OS, const Life &Traced) {
  if (const std::optional<Location> &Start = Traced.Instruction)
    writeDiff(OS,
              (Start->Line ? formatv("{0}:{1}", Start->File, Start->Line).str()
                           : Start->File) +
                  ", in @" + Traced.Function + ":",
              {"   " + StringRef(Start->Text).trim().str()});
  for (const Life::Event &Each : Traced.Events)
    writeDiff(OS,
              Each.Pass.inWords() + " " + Each.Message +
                  (Each.Diff.empty() ? "" : ":"),
              Each.Diff);
  if (Traced.Stopped) {
    writeText(OS, *Traced.Stopped);
    OS << '\n';
  }
  OS << printable(Traced.Summary) << '\n';
}

} // namespace irwhy
