// `noalias` and `!tbaa` also constrain what the caller and the callees access,
// which is not encoded. The target is sure to satisfy them if it accesses
// memory only as the source does, so any other access rules out a proof. So
// does a new load of a pointer as an integer, or of a type such as i4, since
// memory does not record with which type it was stored.

#ifndef IRWHY_REFINE_SMT_NEWACCESSES_H
#define IRWHY_REFINE_SMT_NEWACCESSES_H

#include "refine/smt/Encoding.h"

namespace irwhy::refine::smt {

/// When \p Tgt has an access to \p Probe and \p Src has none like it.
std::vector<Approximation> findNewAccesses(SymbolicEnvironment &Shared,
                                           const Function &Original,
                                           ArrayRef<MemoryAccess> Src,
                                           ArrayRef<MemoryAccess> Tgt,
                                           const SymScalar &Probe);

} // namespace irwhy::refine::smt

#endif
