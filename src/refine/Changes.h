// Finds the functions and globals that differ between the source and the target
// module.

#ifndef IRWHY_REFINE_CHANGES_H
#define IRWHY_REFINE_CHANGES_H

#include "refine/Pairing.h"
#include "llvm/ADT/DenseSet.h"

namespace irwhy::refine {

/// The globals of \p Src that \p Tgt lacks or defines differently, debug info
/// aside. It errs toward reporting a change. Neither module is changed.
llvm::DenseSet<const llvm::GlobalValue *> findChanges(Module &Src, Module &Tgt);

/// Whether \p Tgt can stand for \p Src.
bool isAlike(const llvm::GlobalVariable &Src, const llvm::GlobalVariable &Tgt);

/// Whether \p Tgt has its address taken, and so may be called from anywhere,
/// but has no source function to be compared with.
bool escapesComparison(const Pairing &Pair, const Function &Tgt);

/// Whether others can see a change that no proof about a function covers.
/// \p Changed is what findChanges() gives.
bool hasChangesBeyondProof(
    const Pairing &Pair,
    const llvm::DenseSet<const llvm::GlobalValue *> &Changed);

/// Names a global that \p Tgt may come to use, if it differs in a way that no
/// comparison of functions would show.
std::optional<std::string> findChangedGlobal(const Pairing &Pair,
                                             const Function &Tgt);

} // namespace irwhy::refine

#endif
