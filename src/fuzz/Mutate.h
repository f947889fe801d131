// Making new functions: from others, or from nothing.
//
// Each result passes the verifier, and all its values have names.

#ifndef IRWHY_FUZZ_MUTATE_H
#define IRWHY_FUZZ_MUTATE_H

#include "fuzz/MutationContext.h"

namespace irwhy::fuzz {

/// Makes \p Count changes to \p Root and its callees, most of them at the
/// instructions of \p Focus, which are places in listInstructions(). The result
/// stands in for \p Root. If it is null, \p Root is gone.
Function *mutate(Function &Root, ArrayRef<unsigned> Focus, unsigned Count,
                 Random &Rng, const MutationOptions &Options);

/// It may fail, and is then null.
Function *generate(Module &Into, Random &Rng, const MutationOptions &Options,
                   llvm::GlobalValue::LinkageTypes Linkage =
                       llvm::GlobalValue::ExternalLinkage);

} // namespace irwhy::fuzz

#endif
