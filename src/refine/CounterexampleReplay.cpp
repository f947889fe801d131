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

/// \p UsersFile is the module whose lines the notes point to.
static Finding describeDifference(RefinementChecker &Checker, Experiment &Wrong,
                                  const Twine &Subject,
                                  const LoadedModule &UsersFile) {
  const std::optional<Finding> &Cause = Wrong.Checked->Cause;
  Finding Problem{.Kind = Code::Miscompile,
                  .Message =
                      (Subject + " " + Wrong.Checked->Found.Change).str()};
  if (!Checker.Src.machineCode())
    noteFirstDivergence(Checker, Wrong, UsersFile, Problem);
  if (Cause && Cause->Level == Severity::Error)
    append_range(Problem.Notes, asNotes(*Cause));
  return Problem;
}

std::pair<Finding, CounterexampleText>
describeCounterexample(RefinementChecker &Checker, Experiment &Wrong,
                       const Twine &Subject) {
  const Instruction *At = Wrong.Checked->Found.Src;
  Finding Problem =
      describeDifference(Checker, Wrong, Subject, Checker.Pair.Src);
  Problem.Where = Checker.Pair.Src.locate(At ? *cast<Value>(At) : Checker.Root);
  Problem.Where->Function =
      functionName(At ? *At->getFunction() : Checker.Root);
  CounterexampleText Shown = describeEnvironment(Wrong.In, Checker.Root);
  Shown.Encoded = encode(Wrong.Used);
  Shown.Needs = listSpecialValues(Wrong.Used);
  return {std::move(Problem), std::move(Shown)};
}

std::optional<Finding> describeFrom(const LoadedModule &Between,
                                    const CounterexampleReplay &Wrong,
                                    const HarnessOptions &Options,
                                    const Twine &Subject) {
  const RefinementChecker &First = *Wrong.Checker;
  const Function *Root = Between.module().getFunction(First.Root.getName());
  // A harness needs its source to have each global that the environment names.
  if (!Root || Root->isDeclaration() ||
      !isSameType(Root->getFunctionType(), First.Root.getFunctionType()) ||
      any_of(Wrong.Tried->In.Regions, [&](const Region &Each) {
        return !Each.Symbol.empty() &&
               !Between.module().getNamedGlobal(Each.Symbol);
      }))
    return std::nullopt;

  HarnessPair Both(Between, First.Pair.Tgt, Options);
  RefinementChecker Checker(Both.Pair, Both.Src, Both.Tgt, *Root);
  Checker.Limit = First.Limit;
  Checker.NondetBudget = First.NondetBudget;
  Experiment Tried = Checker.tryEnvironment(*Wrong.Tried);
  if (!Tried.is(Refinement::Fails) ||
      Tried.Checked->Found.What != Wrong.Tried->Checked->Found.What)
    return std::nullopt;
  return describeDifference(Checker, Tried, Subject, First.Pair.Src);
}

} // namespace irwhy::refine
