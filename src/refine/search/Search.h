// Looks for an input on which the later version of one function is wrong.

#ifndef IRWHY_REFINE_SEARCH_SEARCH_H
#define IRWHY_REFINE_SEARCH_SEARCH_H

#include "refine/Judge.h"
#include "llvm/ADT/DenseSet.h"

namespace irwhy::refine {

struct Budget {
  uint64_t Inputs;
  /// For all runs together.
  uint64_t Steps;
  /// The most that one run may take, if no shorter run ends.
  uint64_t StepsOfOne;
};

/// Blocks, and comparisons with their outcomes, as Audience has them.
using Coverage = llvm::DenseSet<uintptr_t>;

struct SearchResult {
  /// Different inputs on which the two agreed.
  uint64_t Agreed = 0;
  uint64_t Dropped = 0;
  /// What those inputs reached, in either version.
  Coverage Reached = Coverage();
  std::optional<Experiment> Wrong = {};
  /// The first input that was neither right nor wrong.
  std::optional<Experiment> Undecided = {};
  /// An input that was dropped for the commonest reason.
  std::optional<Input> Typical = {};
};

SearchResult search(Judge &Hearing, const Budget &Allowed);

/// An input that is no less wrong than \p Found, and is easier to read.
Experiment shrink(Judge &Hearing, Experiment Found);

} // namespace irwhy::refine

#endif
