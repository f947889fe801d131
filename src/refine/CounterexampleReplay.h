// What is done with an input once it has shown a difference.

#ifndef IRWHY_REFINE_COUNTEREXAMPLEREPLAY_H
#define IRWHY_REFINE_COUNTEREXAMPLEREPLAY_H

#include "finding/Diagnosis.h"
#include "refine/Judge.h"

namespace irwhy::refine {

/// Both versions of a module, ready to run.
struct Stages {
  Stages(const LoadedModule &Src, const LoadedModule &Tgt,
         const StageOptions &Options)
      : Pair(Src, Tgt), Earlier(Pair, true, Options),
        Later(Pair, false, Options) {}

  Pairing Pair;
  Stage Earlier, Later;
};

/// An input on which the target of one function does what its source cannot.
struct Counterexample {
  Judge &Checker;
  Experiment Tried;
  /// Nothing outside the module could see that.
  bool IsInternal;
};

/// Tries the same input on another target, if that has the function.
struct CounterexampleReplay {
  CounterexampleReplay(const Counterexample &Found, const LoadedModule &Tgt,
                       const StageOptions &Options);

  bool isWrong() const { return Tried && Tried->is(Refinement::Fails); }

  Stages Both;
  std::optional<Judge> Checker;
  std::optional<Experiment> Tried;
};

/// \p Subject is what to call the target, such as "after gvn, @f".
std::pair<Finding, Witness>
describeCounterexample(Judge &Checker, Experiment &Wrong, const Twine &Subject);

} // namespace irwhy::refine

#endif
