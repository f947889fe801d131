// A function together with the definitions that only it uses: its internal
// callees and variables. Many such share a module, and are optimized at once.

#ifndef IRWHY_FUZZ_EXTRACT_H
#define IRWHY_FUZZ_EXTRACT_H

#include "support/LLVM.h"
#include <memory>
#include <vector>

namespace irwhy::fuzz {

/// Copies \p Root into a module of the same context, as an external function.
/// Its small callees become internal ones of its own, and the others are
/// declared. Null if it uses an alias or the address of a block.
Function *copyFunction(const Function &Root, Module &Into);

/// A module that has only the target of \p Like.
std::unique_ptr<Module> emptyModule(const Module &Like);
/// One that has only a copy of \p Root. Null if that cannot be made.
std::unique_ptr<Module> extract(const Function &Root);

/// The external functions that \p M defines.
std::vector<Function *> listRoots(Module &M);
/// \p Root, and then the callees that are defined.
SmallVector<Function *> listParts(Function &Root);
std::vector<Instruction *> listInstructions(Function &Root);

/// Names are what pairs a value with itself after the passes.
void nameValues(Function &Root);

/// Leaves its internal functions and variables to dropUnused().
void erase(Function &Root);
void dropUnused(Module &M);

} // namespace irwhy::fuzz

#endif
