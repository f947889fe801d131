// Which functions and globals two versions of a module do not have alike.

#ifndef IRWHY_REFINE_CHANGES_H
#define IRWHY_REFINE_CHANGES_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class GlobalValue;
class GlobalVariable;
} // namespace llvm

namespace irwhy::refine {

/// Those of \p Earlier that \p Later lacks or writes otherwise, debug info
/// aside. It errs toward a change.
llvm::DenseSet<const llvm::GlobalValue *> findChanges(const Module &Earlier,
                                                      const Module &Later);

/// Whether \p Later can stand for \p Earlier.
bool isAlike(const llvm::GlobalVariable &Earlier,
             const llvm::GlobalVariable &Later);

/// Names a variable that the two may come to use, if it is not laid out and
/// filled alike in both.
std::optional<std::string> findChangedGlobal(const Function &Earlier,
                                             const Function &Later);

} // namespace irwhy::refine

#endif
