// The functions that run before and after main, in the order that an ELF
// linker gives them: those of llvm.global_ctors and llvm.global_dtors, and
// those whose addresses a program puts in .init_array and its like by itself.

#ifndef IRWHY_EXEC_STRUCTORS_H
#define IRWHY_EXEC_STRUCTORS_H

#include "support/LLVM.h"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace irwhy::exec {

struct Structor {
  /// Null if the entry is no function, or if how it is run is not modelled.
  const Function *Callee;
  /// The global that holds the entry.
  const llvm::GlobalVariable *List;
};

/// Both are in the order in which they run.
SmallVector<Structor> listConstructors(const Module &M);
SmallVector<Structor> listDestructors(const Module &M);

} // namespace irwhy::exec

#endif
