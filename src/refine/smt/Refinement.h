// When the later of two encodings fails to refine the earlier.

#ifndef IRWHY_REFINE_SMT_REFINEMENT_H
#define IRWHY_REFINE_SMT_REFINEMENT_H

#include "refine/smt/Encoding.h"

namespace irwhy::refine::smt {

struct RefinementConditions {
  /// A proof must rule this out. It errs toward true.
  Term MayFail;
  /// The interpreter would call the later one wrong. It errs toward false.
  Term Fails;
  /// The part of that which rests on no guess at what a callee looks at.
  Term FailsPlainly;
  /// Neither has met a limit, and the interpreter can follow both.
  Term IsExact;
  /// Those of both versions, and those of comparing them, where they count.
  std::vector<Approximation> Approximations;
  /// What the later one hands out.
  std::vector<Term> Shown;
};

/// Stands for any one byte of memory.
SymScalar probeOf(SymbolicEnvironment &Shared);

RefinementConditions encodeRefinement(SymbolicEnvironment &Shared,
                                      const Function &Original, Encoding &Src,
                                      Encoding &Tgt);

} // namespace irwhy::refine::smt

#endif
