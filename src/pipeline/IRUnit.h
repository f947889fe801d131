// The functions that a pass execution works on, with a hash of them from before
// it ran.

#ifndef IRWHY_PIPELINE_IRUNIT_H
#define IRWHY_PIPELINE_IRUNIT_H

#include "support/LLVM.h"
#include "llvm/IR/Module.h"

namespace irwhy {

class IRUnit {
public:
  /// With no \p Functions, it is the module.
  IRUnit(const Module &M, ArrayRef<const Function *> Functions,
         bool IsInterprocedural);

  /// Whether its functions cannot be shown without the rest of \p M.
  bool needsModule(const Module &M) const;
  /// A faulty pass may also be wrong to say that it has changed nothing.
  bool hasChangedIn(const Module &M) const { return hashIn(M) != Hash; }

  std::vector<std::string> Names;
  bool IsInterprocedural;

private:
  llvm::hash_code hashIn(const Module &M) const;

  SmallVector<const llvm::FunctionType *> Types;
  llvm::hash_code Hash;
};

} // namespace irwhy

#endif
