// Reads memory that the function may have written, or may write later.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

bool addLoad(MutationContext &M, Instruction &I) {
  if (!M.Options.HasPointers)
    return false;
  M.insertAfter(I);
  Type *Ty = isa<LoadInst, StoreInst>(I) && M.Rng.oneIn(2)
                 ? getLoadStoreType(&I)
                 : M.numberType();
  if (!isNumber(Ty))
    return false;
  Value *From = M.address(Ty);
  M.observe(M.Builder.CreateLoad(Ty, From, /*isVolatile=*/M.Rng.oneIn(30)));
  return true;
}

} // namespace irwhy::fuzz
