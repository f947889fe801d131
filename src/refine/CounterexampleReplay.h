// What is done with an input once it has shown a difference.

#ifndef IRWHY_REFINE_COUNTEREXAMPLEREPLAY_H
#define IRWHY_REFINE_COUNTEREXAMPLEREPLAY_H

#include "finding/Diagnosis.h"
#include "refine/RefinementChecker.h"

namespace irwhy::refine {

/// Both versions of a module, ready to run.
struct HarnessPair {
  HarnessPair(const LoadedModule &SrcIR, const LoadedModule &TgtIR,
              const HarnessOptions &Options)
      : Pair(SrcIR, TgtIR, Options), Src(Pair, true, Options),
        Tgt(Pair, false, Options) {}

  Pairing Pair;
  FunctionHarness Src, Tgt;
};

/// An input on which the target of one function does what its source cannot.
struct Counterexample {
  RefinementChecker &Checker;
  Experiment Tried;
  /// Only code in the same module could observe the difference.
  bool IsInternal;
};

/// Tries the same input on another target, if that has the function.
struct CounterexampleReplay {
  CounterexampleReplay(const Counterexample &Found, const LoadedModule &TgtIR,
                       const HarnessOptions &Options);

  bool isWrong() const { return Tried && Tried->is(Refinement::Fails); }

  HarnessPair Both;
  std::optional<RefinementChecker> Checker;
  std::optional<Experiment> Tried;
};

/// \p Subject is what to call the target, such as "after gvn, @f".
std::pair<Finding, CounterexampleText>
describeCounterexample(RefinementChecker &Checker, Experiment &Wrong,
                       const Twine &Subject);

/// Describes \p Wrong, a replay that failed, as a difference from \p Between, a
/// version on the way from its source to its target. Nothing if the two do not
/// differ in the same way. Only the notes have places in the source.
std::optional<Finding> describeFrom(const LoadedModule &Between,
                                    const CounterexampleReplay &Wrong,
                                    const HarnessOptions &Options,
                                    const Twine &Subject);

} // namespace irwhy::refine

#endif
