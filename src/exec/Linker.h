// Finds what a module's declarations stand for in cxxlib/, the part of the C++
// library that is interpreted like the program. The module is not changed.

#ifndef IRWHY_EXEC_LINKER_H
#define IRWHY_EXEC_LINKER_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace irwhy::exec {

class Linker {
public:
  /// Loads the library if \p Program needs it, and is for the same target.
  Linker(const Module &Program, bool UsesLibrary);
  ~Linker();

  /// The program's comes first.
  ArrayRef<const Module *> modules() const { return Modules; }
  const llvm::GlobalValue &resolve(const llvm::GlobalValue &Symbol) const;
  /// Null for an indirect call.
  const Function *directCallee(const CallBase &Call) const;

private:
  std::unique_ptr<Module> Library;
  SmallVector<const Module *, 2> Modules;
  llvm::DenseMap<const llvm::GlobalValue *, const llvm::GlobalValue *> Resolved;
};

} // namespace irwhy::exec

#endif
