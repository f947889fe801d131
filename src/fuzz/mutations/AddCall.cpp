// Calls an unknown function. As far as its attributes allow, that may write to
// memory, throw, or never return.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

static Function *declare(MutationContext &M) {
  SmallVector<Type *> Parameters;
  for (unsigned Left = M.Rng.below(3); Left != 0; --Left)
    Parameters.push_back(M.Options.HasPointers && M.Rng.oneIn(2)
                             ? M.Builder.getPtrTy()
                             : M.numberType());
  Type *Result = M.Rng.oneIn(2) ? M.Builder.getVoidTy() : M.numberType();
  Function *Callee = Function::Create(
      FunctionType::get(Result, Parameters, false),
      GlobalValue::ExternalLinkage, "callee.0", M.F.getParent());
  if (M.Rng.oneIn(2))
    Callee->setDoesNotThrow();
  if (M.Rng.oneIn(2))
    Callee->setWillReturn();
  const MemoryEffects Effects[] = {
      MemoryEffects::none(), MemoryEffects::readOnly(),
      MemoryEffects::writeOnly(), MemoryEffects::argMemOnly(),
      MemoryEffects::inaccessibleMemOnly()};
  if (M.Rng.oneIn(2))
    Callee->setMemoryEffects(M.Rng.among(Effects));
  return Callee;
}

bool addCall(MutationContext &M, Instruction &I) {
  M.insertBefore(I);
  Function *Callee = declare(M);
  SmallVector<Value *> Arguments;
  for (Type *Ty : Callee->getFunctionType()->params())
    Arguments.push_back(Ty->isPointerTy() ? M.address(M.integerType())
                                          : M.variable(Ty));
  if (Value *Result = M.Builder.CreateCall(Callee, Arguments);
      !Result->getType()->isVoidTy())
    M.observe(Result);
  return true;
}

} // namespace irwhy::fuzz
