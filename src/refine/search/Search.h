// Looks for an input on which the target of one function is wrong, as a
// coverage-guided fuzzer would.

#ifndef IRWHY_REFINE_SEARCH_SEARCH_H
#define IRWHY_REFINE_SEARCH_SEARCH_H

#include "finding/Diagnosis.h"
#include "refine/RefinementChecker.h"
#include "llvm/ADT/DenseSet.h"

namespace irwhy::refine {

/// It is renewed, a limited number of times, whenever coverage grows.
struct Budget {
  uint64_t Inputs;
  /// For all runs together.
  uint64_t Steps;
  /// The most that one run may take, if no shorter run ends.
  uint64_t StepsOfOne;
};

/// Blocks, and comparisons with their outcomes, as RunListener has them.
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
  /// The first input that could not be checked as machine code.
  std::optional<Experiment> Blocked = {};
  /// An input that was dropped for the commonest reason.
  std::optional<Input> Typical = {};
  /// The inputs that reached something new.
  std::vector<Input> Corpus = {};

  // The rest is the solver's.
  bool IsProved = false;
  SolverOutcome WhyNotProved = {};
  /// An input on which the solver was sure of a difference, but the runs agree.
  std::optional<Experiment> Disagreement = {};
};

/// Called for more inputs whenever the budget is spent, until it returns none.
using InputProposer = function_ref<std::vector<Input>(SearchResult &)>;

/// Whether a search is to try for all of a function's code. It tests the other
/// functions as it passes through them, and steers there if it has time left.
using FunctionFilter = function_ref<bool(const Function &)>;

SearchResult search(RefinementChecker &Checker, const Budget &Allowed,
                    InputProposer Propose = {}, FunctionFilter Explores = {});

/// A simpler input with the same result as \p Found.
Experiment shrink(RefinementChecker &Checker, Experiment Found);

} // namespace irwhy::refine

#endif
