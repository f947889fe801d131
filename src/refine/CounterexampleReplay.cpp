#include "refine/CounterexampleReplay.h"
#include "ir/Print.h"
#include "refine/witness/Witness.h"
#include "refine/world/Encode.h"

using namespace llvm;

namespace irwhy::refine {

CounterexampleReplay::CounterexampleReplay(const Counterexample &Found,
                                           const LoadedModule &Tgt,
                                           const StageOptions &Options)
    : Both(Found.Checker.Pair.Earlier, Tgt, Options) {
  const Judge &First = Found.Checker;
  if (!Both.Pair.counterpart(First.Root) ||
      (Pairing::isRoot(First.Root) && !Both.Pair.staysRoot(First.Root)))
    return;
  Checker.emplace(Both.Pair, Both.Earlier, Both.Later, First.Root);
  Checker->Limit = First.Limit;
  Checker->Settling = First.Settling;
  Tried = Checker->tryInput(Found.Tried.Used);
}

std::pair<Finding, Witness> describeCounterexample(Judge &Checker,
                                                   Experiment &Wrong,
                                                   const Twine &Subject) {
  const Difference &Found = Wrong.Ruled->Found;
  const std::optional<Finding> &Cause = Wrong.Ruled->Cause;
  Finding Problem{
      .Kind = Code::Miscompile,
      .Message = (Subject + " " + Found.Change).str(),
      .Where = Checker.Pair.Earlier.locate(
          Found.Earlier ? *cast<Value>(Found.Earlier) : Checker.Root)};
  Problem.Where->Function = functionName(
      Found.Earlier ? *Found.Earlier->getFunction() : Checker.Root);
  notePartingOfRuns(Checker, Wrong, Problem);
  if (Cause && Cause->Level == Severity::Error)
    append_range(Problem.Notes, retell(*Cause));
  Witness Shown = describeWorld(Wrong.In, Checker.Root);
  Shown.Encoded = encode(Wrong.Used);
  return {std::move(Problem), std::move(Shown)};
}

} // namespace irwhy::refine
