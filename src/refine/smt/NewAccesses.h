// Some promises are also about what the caller and the callees access. The
// later version keeps those if it accesses memory only as the earlier one does.

#ifndef IRWHY_REFINE_SMT_NEWACCESSES_H
#define IRWHY_REFINE_SMT_NEWACCESSES_H

#include "refine/smt/Encoding.h"

namespace irwhy::refine::smt {

/// When \p Tgt has an access to \p Probe that \p Src does not vouch for.
std::vector<Approximation> findNewAccesses(SymbolicEnvironment &Shared,
                                           const Function &Original,
                                           ArrayRef<MemoryAccess> Src,
                                           ArrayRef<MemoryAccess> Tgt,
                                           const SymScalar &Probe);

} // namespace irwhy::refine::smt

#endif
