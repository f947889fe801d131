#include "reduce/oracles/FunctionPair.h"
#include "refine/Budgets.h"
#include "refine/harness/Encode.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy::reduce {

FunctionPair::FunctionPair(const LoadedModule &Src, const LoadedModule &Tgt,
                           const LastFailure &Last, ComparisonOptions Given)
    : Last(Last), Options(std::move(Given)), Both(Src, Tgt, Options.Harness) {
  constexpr uint64_t SpareSteps = 10'000;
  StepsOfOne = Last.Steps ? (2 * Last.Steps) + SpareSteps
                          : searchBudget(Options, 0).StepsOfOne;
  const Function *Root = Src.module().getFunction(Last.Function);
  if (!Root || !(Options.Harness.Machine ? bool(Both.Pair.counterpart(*Root))
                                         : Both.Pair.staysRoot(*Root)))
    return;
  Checker.emplace(Both.Pair, Both.Src, Both.Tgt, *Root);
  Checker->Limit = limitsOfOneRun(Options);
  Checker->Limit.Steps = StepsOfOne;
}

std::optional<Experiment> FunctionPair::findCounterexample() {
  constexpr uint64_t Inputs = 60, Steps = 30'000, SharersOfSolver = 40;
  if (!Checker)
    return std::nullopt;
  Experiment Again = Checker->tryInput(decode(Last.Input));
  if (Again.is(Refinement::Nondeterministic) && Options.SolverEffort != 0) {
    Checker->NondetBudget = solverBudget(Options, SharersOfSolver);
    Again = Checker->tryInput(Again.Used);
  }
  if (Again.is(Refinement::Fails))
    return Again;
  Checker->NondetBudget.reset();
  // The search begins again only once, at what the last counterexample has
  // become.
  std::vector<Input> Hints = {std::move(Again.Used)};
  return search(*Checker, {Inputs, Steps, std::min(StepsOfOne, Steps)},
                [&](SearchResult &) { return std::exchange(Hints, {}); })
      .Wrong;
}

} // namespace irwhy::reduce
