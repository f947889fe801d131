#ifndef IRWHY_REDUCE_ORACLES_FUNCTIONPAIR_H
#define IRWHY_REDUCE_ORACLES_FUNCTIONPAIR_H

#include "reduce/TestCase.h"
#include "refine/ModuleComparison.h"

namespace irwhy::reduce {

/// One function and its target, ready to be run.
class FunctionPair {
public:
  FunctionPair(const LoadedModule &Src, const LoadedModule &Tgt,
               const LastFailure &Last, refine::ComparisonOptions Given);

  /// Tries the last counterexample, and only if that fails, searches a little.
  std::optional<refine::Experiment> findCounterexample();

  /// Nothing if the two cannot be compared.
  std::optional<refine::RefinementChecker> Checker;

private:
  const LastFailure &Last;
  refine::ComparisonOptions Options;
  refine::HarnessPair Both;
  uint64_t StepsOfOne;
};

} // namespace irwhy::reduce

#endif
