// Divides a function into regions whose instructions all run equally often, so
// that one counter serves a whole region. The code before and after an `if` is
// one region. A call ends a region, because it may exit, throw or fork.

#ifndef IRWHY_FIELDS_COUNTERREGIONS_H
#define IRWHY_FIELDS_COUNTERREGIONS_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"

namespace irwhy::fields {

/// For each instruction that can run and may access memory, the number of its
/// region, from 1.
llvm::DenseMap<const Instruction *, unsigned>
findCounterRegions(const Function &F);

} // namespace irwhy::fields

#endif
