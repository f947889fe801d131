// What the solver can be asked about one function. Each question is put to a
// child process, so a crash or a blow-up leaves just that one unanswered.
//
// An input from here is only a proposal, for the RefinementChecker to rule on.

#ifndef IRWHY_REFINE_SMT_PROVER_H
#define IRWHY_REFINE_SMT_PROVER_H

#include "refine/search/Search.h"

namespace irwhy::refine::smt {

struct Proposal {
  Input Given;
  /// The solver holds that the interpreter will call the later version wrong.
  bool IsSure = false;
};

struct SolverResult {
  /// The later version is right on every input.
  bool IsProved = false;
  /// If not, what the solver did and did not cover.
  std::string Remark = {};
  std::vector<Proposal> Proposals = {};
};

/// Tries to prove the later version right, and else to find where it is wrong.
SolverResult prove(RefinementChecker &Checker, SolverBudget Allowed);

/// Proposes an input on which the earlier version is well defined.
SolverResult findDefinedInput(RefinementChecker &Checker, SolverBudget Allowed);

/// Follows the paths that \p Tested takes. Proposes inputs that leave them for
/// blocks that are not \p Settled, or on which they end differently.
SolverResult explore(RefinementChecker &Checker, const Input &Tested,
                     const Coverage &Settled, SolverBudget Allowed);

/// Wrong if no choice of the earlier version's lets it do in \p In what the
/// later one was \p Found to do, Right if some choice always does, and else
/// Open. \p In must be the last world that the earlier one ran in.
Refinement decideNondeterminism(RefinementChecker &Checker,
                                const Environment &In, const Difference &Found,
                                SolverBudget Allowed);

} // namespace irwhy::refine::smt

#endif
