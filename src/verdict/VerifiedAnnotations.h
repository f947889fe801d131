// Which annotations a counterexample is known to satisfy.
//
// The interpreter does not check `nofree`, `nosync`, `norecurse` and the like,
// and optimized IR has them on most functions. But a run that frees nothing
// cannot have broken `nofree`. Each such test errs toward leaving an annotation
// unchecked.

#ifndef IRWHY_VERDICT_VERIFIEDANNOTATIONS_H
#define IRWHY_VERDICT_VERIFIEDANNOTATIONS_H

#include "refine/CounterexampleReplay.h"
#include "verdict/RefinementOracle.h"
#include "llvm/ADT/StringSet.h"

namespace irwhy {

/// It holds only names, so it serves every copy of a module.
struct VerifiedAnnotations {
  /// The functions that ran, and what they name.
  llvm::StringSet<> Entered, Named;
  /// Those with a body in some file, which another file may only declare.
  llvm::StringSet<> Defined;
  /// Those that were called with made-up results, though LLVM knows better.
  llvm::StringSet<> Guessed;
  /// Spellings of annotations that surely held.
  llvm::StringSet<> Held;

  bool leavesUnchecked(const Annotation &Each,
                       const OracleResult &Failure) const;
};

/// Runs \p Root, which is one of the versions of \p On, on that input.
VerifiedAnnotations findVerifiedAnnotations(refine::FunctionHarness &On,
                                            const Function &Root,
                                            refine::Counterexample &Found);

} // namespace irwhy

#endif
