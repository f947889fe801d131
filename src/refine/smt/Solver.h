#ifndef IRWHY_REFINE_SMT_SOLVER_H
#define IRWHY_REFINE_SMT_SOLVER_H

#include "refine/smt/Term.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
struct _Z3_model;

namespace irwhy::refine::smt {

/// A value for everything. What the formula left free gets one when asked for.
class Model {
public:
  Term valueOf(const Term &Any) const;
  APInt bitsOf(const Term &Bits) const;
  bool holds(const Term &Truth) const { return valueOf(Truth).isTrue(); }
  /// Puts in the values of all but \p Free, which the formula did not mention.
  Term specialize(const Term &Any, ArrayRef<Term> Free) const;

private:
  friend struct Native;

  _Z3_model *Raw = nullptr;
};

struct Solution {
  std::optional<Model> Found = {};
  bool IsImpossible = false;
};

/// Answers queries out of one allowance of Z3's resources, which counts work
/// and not time.
class Solver {
public:
  explicit Solver(uint64_t Resources) : Left(Resources) {}

  /// It spends at most one part in \p Share of what is left.
  Solution solve(const Term &Formula, unsigned Share = 1);

private:
  Solution attempt(const Term &Formula, StringRef Tactics, uint64_t Resources);

  uint64_t Left;
};

} // namespace irwhy::refine::smt

#endif
