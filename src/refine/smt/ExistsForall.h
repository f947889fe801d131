// Finds an input on which the target fails whatever the source chooses.
//
//   source: %f = freeze i8 poison     target: ret i8 %x
//           ret i8 %f
//
// The LangRef lets `freeze` give any value, so the query is "exists x, for all
// f: f != x". Quantified bit-vector queries are slow, so it is solved as a
// series of plain ones, by counterexample-guided instantiation:
//
//   1. Find a candidate that fails under the source's choices so far. With
//      f = 0, say x = 5. If there is none, the target is correct.
//   2. Look for choices that refute the candidate: f = 5. If there are none,
//      it is a counterexample.
//   3. Add those choices to the first query, and repeat.
//
// Adding f = 5 would rule out one x at a time. So a refutation is generalized
// to a term where one fits, here f = x, and the next round ends the search.
//
// In full, the quantifiers alternate twice: there exist an environment and
// choices of the target, such that for all `freeze` choices of the source,
// there exist a byte to compare and values of the target's undef, such that for
// all values of the source's undef, the goal holds.

#ifndef IRWHY_REFINE_SMT_EXISTSFORALL_H
#define IRWHY_REFINE_SMT_EXISTSFORALL_H

#include "refine/smt/Solver.h"

namespace irwhy::refine::smt {

struct ExistsForallQuery {
  /// What is known of the environment, and what is to hold in it.
  Term Known, Goal;
  /// The source's variables: its choices, and its undef.
  ArrayRef<Term> MadeOnce, PerUse;
  /// The inner existential variables, which may depend on MadeOnce.
  SmallVector<Term> InnerVariables;
  /// The terms from which a refutation may be generalized.
  std::vector<Term> Parts;
};

/// \p FirstGuess is the goal under one way for the source to choose, which is
/// tried first. The solution is empty if the search gives up.
Solution solveExistsForall(Solver &Engine, const ExistsForallQuery &Query,
                           const Term &FirstGuess);

} // namespace irwhy::refine::smt

#endif
