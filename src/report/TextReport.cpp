#include "report/TextReport.h"
#include "report/Marks.h"
#include "report/MistakeWords.h"
#include "report/Paint.h"
#include "report/Summary.h"
#include "support/Demangle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace irwhy {
namespace {

constexpr size_t MaxDiffLines = 80;

void writeDiff(raw_ostream &OS, const Twine &Heading,
               ArrayRef<std::string> Diff) {
  paint(OS, Colour::SAVEDCOLOR, Heading.str());
  OS << '\n';
  for (StringRef Line : Diff.take_front(MaxDiffLines)) {
    if (!Line.starts_with(" "))
      OS.changeColor(Line.starts_with("+")   ? Colour::GREEN
                     : Line.starts_with("-") ? Colour::RED
                                             : Colour::CYAN);
    // A hunk's header names its function. The other lines are IR.
    std::string Text =
        Line.starts_with("@@") ? demangleWithin(Line) : Line.str();
    OS << StringRef(printable(shortened(Text))).rtrim();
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
  std::set<std::pair<StringRef, StringRef>> Cited;
  auto Cite = [&](const std::optional<Location> &Where) {
    if (Where)
      Cited.emplace(
          Where->Function,
          Start(Where->Compiled.empty() ? Where->Text : Where->Compiled));
  };
  Cite(Problem.Where);
  for (const Note &Each : Problem.Notes)
    Cite(Each.Where);

  std::vector<std::string> Parts;
  size_t Header = 0, Next = 0;
  for (auto [Index, Line] : enumerate(Diff)) {
    if (Line.starts_with("@@")) {
      Header = Index;
    } else if (!Line.starts_with(' ') &&
               Cited.contains({StringRef(Diff[Header]).split(" in @").second,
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

void writeChange(raw_ostream &OS, const Diagnosis &Result) {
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

void writeCounterexample(raw_ostream &OS, const CounterexampleText &Shown) {
  constexpr size_t MaxLines = 60;
  paint(OS, Colour::SAVEDCOLOR,
        "on this input to " + displayName(Shown.Function) + ":");
  OS << '\n';
  for (StringRef Line : ArrayRef(Shown.Lines).take_front(MaxLines))
    OS << "  " << printable(Line) << '\n';
  if (Shown.Lines.size() > MaxLines)
    OS << "... and " << countOf(Shown.Lines.size() - MaxLines, "more line")
       << ", which --format=json has\n";
  OS << '\n';
}

/// Lists the minor findings that were ranked as \p Kind, a line each.
void writeMinor(raw_ostream &OS, const Diagnosis &Result,
                Exploitation::Kind Kind, StringRef Heading) {
  constexpr size_t MaxLines = 20;
  SmallVector<const Finding *> Minor;
  for (const Finding &Each : Result.Findings)
    if (isMinor(Each, Result) && Each.Exploited->What == Kind)
      Minor.push_back(&Each);
  if (Minor.empty())
    return;
  paint(OS, Colour::SAVEDCOLOR,
        (Result.accuses() ? "mistakes in the input, " : "other mistakes, ") +
            Heading.str());
  OS << " (`irwhy run --keep-going` has the details):\n";
  for (const Finding *Each : ArrayRef(Minor).take_front(MaxLines))
    OS << "  "
       << printable(formatv("{0}: [{1}] {2}{3}", describePlace(*Each->Where),
                            nameOf(Each->Kind), Each->Message,
                            Each->Count > 1
                                ? " (" + countOf(Each->Count, "time") + ")"
                                : "")
                        .str())
       << '\n';
  if (Minor.size() > MaxLines)
    OS << "... and " << Minor.size() - MaxLines << " more\n";
  OS << '\n';
}

/// A run that goes on may word a mistake otherwise than one that stops there.
bool isSameMistake(const Finding &A, const Finding &B) {
  return A.Kind == B.Kind &&
         (A.Where && B.Where ? isSameLine(*A.Where, *B.Where)
                             : A.Message == B.Message);
}

void writeReduction(raw_ostream &OS, const Reduction &Reduced) {
  OS << printable(Reduced.File) << " has "
     << countOf(Reduced.Instructions, "instruction")
     << formatv(", down from {0:N} in ", Reduced.InstructionsBefore)
     << countOf(Reduced.Attempts, "attempt") << '\n';
  if (!Reduced.IsComplete)
    OS << "it may shrink further; to go on, run `irwhy reduce` on that file\n";
  if (!Reduced.BugReport.empty())
    OS << "the bug report is in " << printable(Reduced.BugReport) << '\n';
}

void writeReproducer(raw_ostream &OS, const Diagnosis &Result, StringRef Pass) {
  const Reproducer &Reproduce = *Result.Reproduce;
  if (!Reproduce.SavedFile.empty())
    OS << (Reproduce.Effect == CommandEffect::FailingTest ? "a test"
           : Result.InCodeGen ? "the IR"
                              : "the IR just before " + printable(Pass))
       << " is in " << printable(Reproduce.SavedFile) << '\n';
  OS << printable(describeReproducer(Result));
  if (!Reproduce.Command.empty())
    OS << ":\n  " << printable(Reproduce.commandLine());
  OS << '\n';
}

} // namespace

void writeVerdict(raw_ostream &OS, Verdict Answer,
                  ArrayRef<std::string> Summary) {
  constexpr StringLiteral Heading = "verdict:";
  paint(OS,
        Answer == Verdict::Ok             ? Colour::GREEN
        : Answer == Verdict::Inconclusive ? Colour::YELLOW
                                          : Colour::RED,
        Heading);
  for (auto [Index, Sentence] : enumerate(Summary))
    OS.indent(Index == 0 ? 1 : Heading.size() + 1)
        << printable(Sentence) << '\n';
}

static void writeFindings(raw_ostream &OS, const Diagnosis &Result,
                          const std::optional<Finding> &Above) {
  auto IsAbove = [&](const Finding &Each) {
    return Above && isSameMistake(Each, *Above);
  };
  if (Above && !Result.Findings.empty() && !IsAbove(Result.Findings.front())) {
    paint(OS, Colour::SAVEDCOLOR,
          "that mistake was found first, but this matters more:");
    OS << "\n\n";
  }
  for (const Finding &Problem : Result.Findings) {
    if (isMinor(Problem, Result) || IsAbove(Problem))
      continue;
    writeText(OS, Problem);
    OS << '\n';
    if (&Problem == &Result.Findings.front() && Result.Shown &&
        !Result.Shown->Lines.empty())
      writeCounterexample(OS, *Result.Shown);
  }
  if (!Result.Diff.empty())
    writeChange(OS, Result);
  if (Result.InCodeGen && !Result.InCodeGen->Assembly.empty()) {
    std::vector<std::string> Lines;
    for (const std::string &Each : Result.InCodeGen->Assembly)
      Lines.push_back("  " + Each);
    writeDiff(OS, "the assembly of " + displayName(Result.Pass->Function) + ":",
              Lines);
  }
}

/// The files that show a fault, and the command that does.
static void writeFiles(raw_ostream &OS, const Diagnosis &Result) {
  if (Result.Reduced)
    writeReduction(OS, *Result.Reduced);
  if (Result.Fuzzed && !Result.Fuzzed->Variants.empty())
    OS << "these seem to show the same bug: "
       << printable(join(Result.Fuzzed->Variants, ", ")) << '\n';
  if (Result.Reproduce)
    writeReproducer(OS, Result,
                    Result.Stale ? StringRef(Result.Stale->UsedBy.Pass)
                                 : "that pass");
}

void writeText(raw_ostream &OS, const Diagnosis &Result,
               const std::optional<Finding> &Above) {
  if (const std::optional<std::string> &Printed = Result.OptOutput) {
    paint(OS, Colour::SAVEDCOLOR,
          Printed->empty() ? "opt prints nothing with those flags."
                           : "what opt prints:");
    OS << '\n';
    if (!Printed->empty())
      for (StringRef Line : split(StringRef(*Printed).rtrim(), '\n'))
        OS << printable(Line) << '\n';
    OS << '\n';
  }
  writeFindings(OS, Result, Above);
  // Of several faults, each has its files right after it.
  bool IsOneOfSeveral = !Result.Others.empty() || Result.Fuzzed;
  for (const Diagnosis &Each :
       concat<const Diagnosis>(ArrayRef(Result), Result.Others)) {
    if (&Each != &Result)
      writeFindings(OS, Each, std::nullopt);
    if (IsOneOfSeveral && Each.Reproduce) {
      writeFiles(OS, Each);
      OS << '\n';
    }
  }
  writeMinor(OS, Result, Exploitation::Kind::Unknown, "which may matter too");
  writeMinor(OS, Result, Exploitation::Kind::None, "not exploited on this run");

  writeVerdict(OS, Result.verdict(), summarize(Result));

  if (Result.reason() ||
      (!IsOneOfSeveral && (Result.Reduced || Result.Reproduce)) ||
      !Result.ToReduce.empty())
    OS << '\n';
  if (std::optional<Reason> Why = Result.reason())
    OS << "this says what to do about it:\n  irwhy help " << nameOf(*Why)
       << '\n';
  if (!IsOneOfSeveral)
    writeFiles(OS, Result);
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

void writeText(raw_ostream &OS, const TraceResult &Traced) {
  if (const std::optional<Location> &Start = Traced.Instruction)
    writeDiff(OS,
              (Start->Line ? formatv("{0}:{1}", Start->File, Start->Line).str()
                           : Start->File) +
                  ", in " + displayName(Traced.Function) + ":",
              {"   " + StringRef(Start->Text).trim().str()});
  for (const TraceResult::Event &Each : Traced.Events)
    writeDiff(OS,
              Each.Pass.inWords() + " " + describeEvent(Traced, Each) +
                  (Each.Diff.empty() ? "" : ":"),
              Each.Diff);
  if (Traced.Stopped) {
    writeText(OS, *Traced.Stopped);
    OS << '\n';
  }
  OS << printable(summarize(Traced)) << '\n';
}

} // namespace irwhy
