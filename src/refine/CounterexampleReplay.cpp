#include "refine/CounterexampleReplay.h"
#include "ir/Print.h"
#include "refine/counterexample/Present.h"
#include "refine/harness/Encode.h"

using namespace llvm;

namespace irwhy::refine {

CounterexampleReplay::CounterexampleReplay(const Counterexample &Found,
                                           const LoadedModule &Tgt,
                                           const HarnessOptions &Options)
    : Both(Found.Checker.Pair.Src, Tgt, Options) {
  const RefinementChecker &First = Found.Checker;
  if (!Both.Pair.counterpart(First.Root) ||
      (Pairing::isRoot(First.Root) && !Both.Pair.staysRoot(First.Root)))
    return;
  Checker.emplace(Both.Pair, Both.Src, Both.Tgt, First.Root);
  Checker->Limit = First.Limit;
  Checker->NondetBudget = First.NondetBudget;
  Tried = Checker->tryInput(Found.Tried.Used);
}

std::pair<Finding, Witness> describeCounterexample(RefinementChecker &Checker,
                                                   Experiment &Wrong,
                                                   const Twine &Subject) {
  const Difference &Found = Wrong.Checked->Found;
  const std::optional<Finding> &Cause = Wrong.Checked->Cause;
  Finding Problem{.Kind = Code::Miscompile,
                  .Message = (Subject + " " + Found.Change).str(),
                  .Where = Checker.Pair.Src.locate(
                      Found.Src ? *cast<Value>(Found.Src) : Checker.Root)};
  Problem.Where->Function =
      functionName(Found.Src ? *Found.Src->getFunction() : Checker.Root);
  noteFirstDivergence(Checker, Wrong, Problem);
  if (Cause && Cause->Level == Severity::Error)
    append_range(Problem.Notes, retell(*Cause));
  Witness Shown = describeEnvironment(Wrong.In, Checker.Root);
  Shown.Encoded = encode(Wrong.Used);
  return {std::move(Problem), std::move(Shown)};
}

} // namespace irwhy::refine
