// Calls a new internal function, for the passes that look across calls.

#include "fuzz/Mutate.h"

using namespace llvm;

namespace irwhy::fuzz {

bool addCallee(MutationContext &M, Instruction &I) {
  // That is a callee itself, or is being made into one.
  if (M.F.hasLocalLinkage())
    return false;
  Function *Callee = generate(*M.F.getParent(), M.Rng, M.Options,
                              GlobalValue::InternalLinkage);
  if (!Callee)
    return false;
  M.insertBefore(I);
  for (unsigned Left = 1 + M.Rng.oneIn(3); Left != 0; --Left) {
    SmallVector<Value *> Arguments;
    for (Type *Ty : Callee->getFunctionType()->params())
      Arguments.push_back(Ty->isPointerTy() ? M.address(M.integerType())
                          : M.Rng.oneIn(3)  ? M.constant(Ty)
                                            : M.variable(Ty));
    if (Value *Result = M.Builder.CreateCall(Callee, Arguments);
        !Result->getType()->isVoidTy())
      M.observe(Result);
  }
  return true;
}

} // namespace irwhy::fuzz
