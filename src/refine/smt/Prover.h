// What the solver can be asked about one function. Each query runs in a child
// process, so a crash or a blow-up leaves just that one unanswered.
//
// An input from here is only a proposal, for the RefinementChecker to check.

#ifndef IRWHY_REFINE_SMT_PROVER_H
#define IRWHY_REFINE_SMT_PROVER_H

#include "refine/search/Search.h"

namespace irwhy::refine::smt {

struct Proposal {
  Input Given;
  /// The solver holds that the interpreter will call the target wrong.
  bool IsSure = false;
};

struct SolverResult {
  /// The target is right on every input.
  bool IsProved = false;
  SolverOutcome WhyNotProved = {};
  std::vector<Proposal> Proposals = {};
};

/// Tries to prove the target right, and else to find where it is wrong.
SolverResult prove(RefinementChecker &Checker, SolverBudget Allowed);

/// Tries to prove that the source has undefined behaviour on every input.
SolverResult proveAlwaysUndefined(RefinementChecker &Checker,
                                  SolverBudget Allowed);

/// Proposes an input on which the source is well defined.
SolverResult findDefinedInput(RefinementChecker &Checker, SolverBudget Allowed);

/// Follows the paths that \p Tested takes. Proposes inputs that leave them for
/// blocks that are not \p Settled, or on which they end differently.
SolverResult explore(RefinementChecker &Checker, const Input &Tested,
                     const Coverage &Settled, SolverBudget Allowed);

/// Fails if no choice lets the source do in \p In what the target was \p Found
/// to do, Holds if some choice always does, and else Nondeterministic. \p In
/// must be the last environment that the source ran in.
Refinement decideNondeterminism(RefinementChecker &Checker,
                                const Environment &In, const Difference &Found,
                                SolverBudget Allowed);

} // namespace irwhy::refine::smt

#endif
