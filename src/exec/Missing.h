// Symbols that neither the program nor irwhy defines.
//
// The host's own libraries say whether a native link would find one. If it
// would, the symbol has an address even where it is weak, and using it stops
// the run.

#ifndef IRWHY_EXEC_MISSING_H
#define IRWHY_EXEC_MISSING_H

#include "support/LLVM.h"

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace irwhy::exec {

class Machine;

/// "libc" or "the C++ library" if that defines \p Name, and else nothing.
StringRef findSystemLibrary(StringRef Name);

/// Whether a native link would leave \p Symbol null. Errs toward false.
bool isUndefinedWeak(const llvm::GlobalValue &Symbol);

/// Stops the run at a call to the function \p Site, or at an access to what
/// \p Site has made. Also lists the other symbols that the program lacks.
void reportMissing(Machine &M, const Value &Site);

} // namespace irwhy::exec

#endif
