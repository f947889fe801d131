// Some of LLVM's passes are written for one place in a code generator, and not
// for all valid IR. A build with assertions says so. A release build crashes,
// or writes nonsense, and that is no bug of the pass.

#ifndef IRWHY_PIPELINE_PRECONDITIONS_H
#define IRWHY_PIPELINE_PRECONDITIONS_H

#include "finding/Finding.h"

namespace irwhy {

/// What \p Pass takes for granted that is not so of \p F, in \p Pipeline.
std::optional<Finding> findUnmetPrecondition(StringRef Pass, const Function &F,
                                             StringRef Pipeline);

} // namespace irwhy

#endif
