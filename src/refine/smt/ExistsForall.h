// Solves a formula that must hold whatever the earlier version chooses.
//
// The moves are, in order: the world and the later version's choices; the
// earlier one's choices; a byte to look at and the later one's undef; and the
// earlier one's undef. Z3 is asked for an attack, and then for the earlier
// version's reply, which the next attack must survive too. A reply is turned
// into a rule where it can be, such as "the value that the later one returns".

#ifndef IRWHY_REFINE_SMT_EXISTSFORALL_H
#define IRWHY_REFINE_SMT_EXISTSFORALL_H

#include "refine/smt/Solver.h"

namespace irwhy::refine::smt {

struct ExistsForallQuery {
  /// What is known of the world, and what is to hold in it.
  Term Known, Goal;
  /// The earlier version's variables: its choices, and its undef.
  ArrayRef<Term> MadeOnce, PerUse;
  /// What is picked between those two.
  SmallVector<Term> InnerVariables;
  /// What a rule may be made of.
  std::vector<Term> Parts;
};

/// \p FirstGuess is the goal under one way to reply, which is tried first.
Solution solveExistsForall(Solver &Engine, const ExistsForallQuery &Query,
                           const Term &FirstGuess);

} // namespace irwhy::refine::smt

#endif
