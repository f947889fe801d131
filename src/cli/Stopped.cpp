#include "cli/Stopped.h"
#include "cli/PrintAnswer.h"
#include "finding/UserTerms.h"
#include "report/Marks.h"
#include "report/TextReport.h"
#include "support/Child.h"
#include "support/Demangle.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;

namespace irwhy::cli {

static Finding describeStop(const Invocation &Args) {
  int Signal = stop::requestedBy();
  std::string Cause = Signal == SIGINT ? "was interrupted"
                      : Signal == SIGTERM
                          ? "was sent SIGTERM"
                          : "reached its time limit of " +
                                to_string(format("%g", Args.MaxSeconds)) + " s";
  return {.Kind = Code::StoppedEarly,
          .Message =
              formatv("irwhy {0} while {1}", Cause, progress::activity()),
          .Level = Severity::Warning};
}

IfStopped::IfStopped(const Invocation &Args,
                     std::function<Answer(Finding)> Report) {
  stop::enable([&Args, Report = std::move(Report)] {
    progress::hide();
    // The terminal has echoed ^C.
    if (errs().is_displayed() && stop::requestedBy() == SIGINT)
      errs() << '\n';
    finish(printAnswer(Report(describeStop(Args)), Args));
  });
}

IfStopped::~IfStopped() { stop::disable(); }

Diagnosis settledBefore(Finding Why, const Invocation &Args) {
  Diagnosis Result = Args.Options.SoFar->stoppedBy(std::move(Why));
  putInUserTerms(Result);
  return Result;
}

/// Only the first, which is then left out of the report on this terminal.
static void showMistake(Finding Mistake, Invocation &Args) {
  putInUserTerms(Mistake);
  if (!outs().is_displayed() || Args.WantsJson || Args.WantsSarif)
    return progress::tell(
        labelOf(Mistake) + ": " + Mistake.Message +
        (Mistake.Where ? ", " + Mistake.Where->inWords() : ""));
  progress::hide();
  writeText(outs(), Mistake);
  outs() << '\n';
  outs().flush();
  progress::resume();
  Args.AlreadyShown = std::move(Mistake);
}

void showAsSettled(Invocation &Args) {
  Settled &SoFar = *Args.Options.SoFar;
  SoFar.OnDifference = [](StringRef Difference) {
    progress::tell("note: " + demangleWithin(Difference) +
                   "; irwhy now looks for the cause");
  };
  SoFar.OnFault = [&Args, Last = Verdict::Ok](const Diagnosis &Found) mutable {
    if (isInChild() || std::exchange(Last, Found.verdict()) == Found.verdict())
      return;
    if (!Found.accuses())
      showMistake(Found.Findings.front(), Args);
    else if (Found.Pass)
      progress::tell("note: the fault is in " +
                     demangleWithin(Found.Pass->inWords()));
  };
}

} // namespace irwhy::cli
