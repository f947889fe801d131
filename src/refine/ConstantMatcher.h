// Compares constants of two modules, in which internal names may differ.

#ifndef IRWHY_REFINE_CONSTANTMATCHER_H
#define IRWHY_REFINE_CONSTANTMATCHER_H

#include "support/LLVM.h"

namespace irwhy::refine {

/// Whether \p Tgt may take the place of \p Src. A pointer to an internal
/// variable is followed, and the initializers are compared.
bool constantRefines(const DataLayout &Layout, const Constant &Src,
                     const Constant &Tgt);

} // namespace irwhy::refine

#endif
