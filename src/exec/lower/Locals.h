// Unoptimized IR keeps every variable in an alloca. Where it can be proved that
// no access to one can go wrong, it lives in a register instead, with no
// checks.

#ifndef IRWHY_EXEC_LOWER_LOCALS_H
#define IRWHY_EXEC_LOWER_LOCALS_H

#include "exec/ValueAttributes.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace irwhy::exec {

/// Its blocks may then be entered by a longjmp, along no edge.
bool callsSetjmp(const Function &F);

/// The scalar allocas of \p F that are only loaded and stored whole, are alive
/// at every store, and have been stored to before every load.
llvm::SmallPtrSet<const Value *, 16> findSafeLocals(Machine &M,
                                                    const Function &F);

} // namespace irwhy::exec

#endif
