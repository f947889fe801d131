// Comparing what two runs were seen to do.

#ifndef IRWHY_REFINE_BEHAVIOUR_H
#define IRWHY_REFINE_BEHAVIOUR_H

#include "exec/Run.h"

namespace irwhy {

/// Whether a target does only what its source may.
enum class Refinement : uint8_t {
  Holds,
  Fails,
  /// It differs, but nondeterminism in the source may allow that.
  Nondeterministic,
  /// It could not be run to its end, or not be compared.
  Unknown,
};

struct Comparison {
  enum class Kind : uint8_t {
    Same,
    Differs,
    /// The target's run stopped early, having done nothing wrong so far.
    Unknown,
  };

  Kind Result = Kind::Same;
  /// What the target does instead, to follow "the program".
  std::string Change = {};
};

/// What \p Tgt prints instead, if that differs as far as it got.
std::optional<std::string> compareOutput(const exec::Outcome &Src,
                                         const exec::Outcome &Tgt);

/// \p Src must have finished.
Comparison compareBehaviour(const exec::Outcome &Src, const exec::Outcome &Tgt);

/// Whether the threads of the two runs may have taken their turns differently,
/// in a way that could show. Errs toward true.
bool scheduleMayExplain(const exec::Outcome &Src, const exec::Outcome &Tgt);

/// Whether the source might have done what \p Tgt did, had a nondeterministic
/// choice gone another way. \p Recorded is its run with recording on.
bool choiceMayExplain(const exec::Outcome &Recorded, const exec::Outcome &Tgt);

/// For two runs that went on past undefined behaviour, where neither is right.
/// One that ends in undefined behaviour has crashed.
Comparison comparePastUndefined(const exec::Outcome &Src,
                                const exec::Outcome &Tgt);

} // namespace irwhy

#endif
