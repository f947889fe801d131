#include "report/BugReport.h"
#include "report/Markdown.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {
namespace {

std::string titleOf(const Diagnosis &Result) {
  std::string Pass = Result.Pass ? span(Result.Pass->Pass) : "";
  switch (Result.verdict()) {
  case Verdict::Miscompile:
    return "Miscompile in " + Pass;
  case Verdict::Crash:
    return "Crash in " + Pass;
  case Verdict::Hang:
    return "Hang in " + Pass;
  case Verdict::InvalidIR:
    return "Invalid IR after " + Pass;
  case Verdict::InputBug:
    return "Mistake in the IR: " + span(nameOf(Result.Findings.front().Kind));
  case Verdict::Ok:
  case Verdict::Inconclusive:
    return Result.Pass ? "A test fails after " + Pass : "Reduced test case";
  }
  llvm_unreachable("every verdict has a title");
}

StringRef reasonFor(Verdict Answer) {
  switch (Answer) {
  case Verdict::Miscompile:
    return "On this input, the IR before the pass has no undefined behaviour, "
           "and the IR after it behaves in a way that the original cannot.";
  case Verdict::Crash:
  case Verdict::Hang:
  case Verdict::InvalidIR:
    return "The pass was given IR that passes the verifier.";
  case Verdict::InputBug:
    return "This is not a bug in LLVM, but in whatever produced the IR.";
  case Verdict::Ok:
  case Verdict::Inconclusive:
    return "It is not known whose fault this is. Check that the IR has no "
           "undefined behaviour before you file it.";
  }
  llvm_unreachable("every verdict has a reason");
}

} // namespace

void writeBugReport(raw_ostream &OS, const Diagnosis &Result) {
  const Reduction &Reduced = *Result.Reduced;
  OS << "# " << titleOf(Result) << "\n\n"
     << "LLVM version: " << span(Reduced.Version) << "\n\n"
     << "## Command\n\n";
  writeBlock(OS, "sh", shellCommand(Result.Reproduce->Command));
  OS << "## Reduced IR\n\n" << span(Reduced.File) << ":\n\n";
  writeBlock(OS, "llvm", Reduced.Text);

  std::string Findings;
  for (const Finding &Problem : Result.Findings) {
    Findings += Problem.Message + "\n";
    for (const Note &Each : Problem.Notes)
      Findings += "  " + Each.Message +
                  (Each.Shown == Note::Style::Label && Each.Where
                       ? ", " + Each.Where->inWords()
                       : "") +
                  "\n";
  }
  if (!Reduced.Output.empty() || !Findings.empty()) {
    OS << "## What comes out\n\n";
    if (Reduced.Output.empty())
      writeBlock(OS, "text", std::exchange(Findings, ""));
    else
      writeBlock(OS, "llvm", Reduced.Output);
  }

  OS << "## Why it is wrong\n\n";
  if (Result.Shown && !Result.Shown->Lines.empty())
    Findings += "on this input to " + displayName(Result.Shown->Function) +
                ":\n  " + join(Result.Shown->Lines, "\n  ");
  if (!Findings.empty())
    writeBlock(OS, "text", Findings);
  if (!Result.InCodeGen || !Result.is(Verdict::Miscompile)) {
    OS << reasonFor(Result.verdict()) << '\n';
    return;
  }
  OS << "On this input the IR has no undefined behaviour, and the machine code "
        "behaves in a way that the IR cannot.\n";
  if (const std::vector<std::string> &Flags = Result.InCodeGen->AvoidedBy;
      !Flags.empty())
    OS << span(join(Flags, " ")) << " avoids it.\n";
  if (!Result.InCodeGen->Assembly.empty()) {
    OS << "\n## The assembly\n\n";
    writeBlock(OS, "asm", join(Result.InCodeGen->Assembly, "\n"));
  }
}

} // namespace irwhy
