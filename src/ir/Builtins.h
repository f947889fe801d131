// Functions that LLVM knows by their names, as those of the C library.

#ifndef IRWHY_IR_BUILTINS_H
#define IRWHY_IR_BUILTINS_H

#include "support/LLVM.h"
#include <string>

namespace irwhy {

/// C++ lets a program replace these, and clang marks them `nobuiltin`.
bool isOwnNewOrDelete(const Function &F);

/// The other functions that \p M defines with such a name and prototype.
SmallVector<const Function *> findRedefinedBuiltins(const Module &M);

/// The module's own memset, memcpy or memmove, if the code generator turns the
/// intrinsic \p Call into a call to it.
const Function *findOwnImplementation(const CallBase &Call);

/// Does to \p M what `-fno-builtin-NAME` would have done.
void disableBuiltin(Module &M, StringRef Name);

/// How to stop LLVM from taking \p Own for the library's.
std::string adviseOnRedefinedBuiltin(const Function &Own, bool IsFromSource);

} // namespace irwhy

#endif
