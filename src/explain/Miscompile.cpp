// Compares the optimized program with an input that ran clean, and where they
// differ, finds the step.
//
// A pass is accused only when all of this holds:
//   - the program is right just before the step, however its choices go;
//   - it is wrong just after, in a way that no open choice could explain;
//   - it is still wrong without the promises that were not fully checked.

#include "explain/Trial.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {
namespace {

class Prosecutor : ProgramCourt {
public:
  Prosecutor(const Case &Asked, const exec::Outcome &Reference,
             const PipelineRun &Whole)
      : ProgramCourt(Asked, Whole, Reference) {}

  Report run();

private:
  std::optional<Report> judgeInputAgain();
  unsigned findFirstStep(bool EndIsWrong);
  Report acquit() const;
  Report accuse(const Step &Which, const Trial &After);
};

/// The input may have been lucky in the choices of its first run.
std::optional<Report> Prosecutor::judgeInputAgain() {
  for (const Variant &Other : allVariants().drop_front()) {
    exec::Outcome Run =
        Asked.examine(*Asked.Input.Loaded, Asked.Options.Run, Other);
    if (Run.How != exec::Outcome::Ending::Undefined) {
      noteVariation(Run);
      continue;
    }
    Report Result = exec::judgeRun(Run);
    Result.Program.reset();
    findExploit(Asked, Run, Other, Whole, Result);
    return Result;
  }
  return std::nullopt;
}

unsigned Prosecutor::findFirstStep(bool EndIsWrong) {
  unsigned Steps = findStep(EndIsWrong);
  // An earlier step may have left a choice that only happened to go well.
  while (Steps > 1 && tryAfter(Steps).Result == Standing::Wrong) {
    Snapshot Before = Asked.after(Steps - 1);
    if (!Before.IR || !chooseFailingVariant(*Before.IR))
      break;
    Steps = bisect(0, Steps - 1, [&](unsigned At) {
      return tryAfter(At).Result != Standing::Right;
    });
  }
  return Steps;
}

Report Prosecutor::acquit() const {
  Report Result{.Answer = Verdict::Ok};
  Result.Summary = {"ok, on this one run.",
                    formatv("the input has no undefined behaviour in {0}, and "
                            "does the same after {1}.",
                            countOf(Reference.Steps, "step"),
                            countOf(Whole.StepsBegun, "pass execution"))};
  addReservations(Asked, Reference, Result);
  return Result;
}

Report Prosecutor::accuse(const Step &Which, const Trial &After) {
  Report Result = indict(Which);
  Finding Problem{.Kind = Code::Miscompile,
                  .Message = after(*Result.Pass) + " " + After.Change,
                  .Where = Asked.locate(*Result.Pass)};
  if (After.Problem && After.Problem->Level == Severity::Error)
    Problem.Notes = retell(*After.Problem);
  Result.Findings = {Problem};
  convict(Which, Result);
  if (!Asked.Options.TestFile.empty())
    Result.Summary.emplace_back(
        "no test was written: the input has a `main` of its own.");
  return Result;
}

Report Prosecutor::run() {
  progress::show("running the optimized program");
  Snapshot End = takeSnapshot(Asked.Flags, Whole);
  Trial Last = tryModule(End.IR.get());
  if (Last.Result == Standing::Unknown && Last.Problem &&
      Last.Problem->Kind == Code::StepLimit)
    Last = tryModule(End.IR.get(), /*Patiently=*/true);
  if (Last.Result == Standing::Right && Last.Froze &&
      chooseFailingVariant(*End.IR))
    Last = tryModule(End.IR.get());
  if (Last.Result == Standing::Right)
    return acquit();
  if (std::optional<Report> InputBug = judgeInputAgain())
    return *InputBug;
  if (Last.Result == Standing::Wrong)
    Last = tryModule(End.IR.get());

  Snapshot Found = Asked.after(findFirstStep(Last.Result == Standing::Wrong));
  Trial After = tryModule(Found.IR.get());
  if (After.Result != Standing::Wrong) {
    // The last trial had the user's own limits, which its message states.
    bool UseLast = After.Result == Standing::Right ||
                   (After.Problem && After.Problem->Kind == Code::StepLimit &&
                    Last.Result == Standing::Unknown);
    return doubtResult(*this, Found.Last, UseLast ? Last : After);
  }
  // The search takes its starting point on trust, so see that it was right.
  if (Trial Before = tryAfter(Found.Last.Index);
      Before.Result != Standing::Right)
    return doubtResult(*this, Found.Last, {.Problem = Before.Problem});
  for (auto *Doubt : {doubtChecks, doubtStep, doubtPromises})
    if (std::optional<Report> Reason = Doubt(*this, Found.Last, After))
      return *Reason;
  return accuse(Found.Last, After);
}

} // namespace

Report checkBehaviour(const Case &Asked, const exec::Outcome &Reference,
                      const PipelineRun &Whole) {
  return Prosecutor(Asked, Reference, Whole).run();
}

} // namespace irwhy
