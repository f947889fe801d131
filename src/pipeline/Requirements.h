// What a flag or a pass needs of the module and of the other flags. Without
// it, LLVM ignores the flag, or the pass stops in a way that looks like a
// crash.

#ifndef IRWHY_PIPELINE_REQUIREMENTS_H
#define IRWHY_PIPELINE_REQUIREMENTS_H

#include "pipeline/OptFlags.h"

namespace irwhy {

/// The error is one of usage. \p M is not changed.
Error checkRequirements(Module &M, const OptFlags &Flags);

} // namespace irwhy

#endif
