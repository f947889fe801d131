// The conditions under which the target's encoding fails to refine the
// source's.
//
// On an input where the source has no undefined behaviour, the target must have
// none either. It must make the same calls with effects, in the same order. And
// each value that it hands out, as a result, an argument or a byte of visible
// memory, must refine the source's. The LangRef lets poison be replaced by any
// value, but not the reverse ("Poison Values"):
//
//   source: %r = add i8 %x, 1         target: %r = add nsw i8 %x, 1
//
//   fails if  !poison(src) && (poison(tgt) || bits(src) != bits(tgt))
//
// Here x == 127 satisfies that. Memory is compared at a single symbolic
// address, the *probe*, which the solver is free to put wherever the two
// differ.
//
// There are two uses, which err in opposite directions. A proof shows that
// MayFail is unsatisfiable. A counterexample is a model of Fails, which leaves
// out the differences that the interpreter could not show.

#ifndef IRWHY_REFINE_SMT_REFINEMENT_H
#define IRWHY_REFINE_SMT_REFINEMENT_H

#include "refine/smt/Encoding.h"

namespace irwhy::refine::smt {

struct RefinementConditions {
  /// The source has no undefined behaviour. It errs toward true.
  Term MayBeDefined;
  /// A proof must rule this out. It errs toward true.
  Term MayFail;
  /// The interpreter would call the target wrong. It errs toward false.
  Term Fails;
  /// The part of that which rests on no guess at what a callee looks at.
  Term FailsPlainly;
  /// Neither has reached an approximation, and the interpreter can follow both.
  Term IsExact;
  /// Those of both versions, and those of comparing them, where they count.
  std::vector<Approximation> Approximations;
  /// What the target hands out.
  std::vector<Term> Shown;
};

/// Stands for any one byte of memory.
SymScalar probeOf(SymbolicEnvironment &Shared);

RefinementConditions encodeRefinement(SymbolicEnvironment &Shared,
                                      const Function &Original, Encoding &Src,
                                      Encoding &Tgt);

} // namespace irwhy::refine::smt

#endif
