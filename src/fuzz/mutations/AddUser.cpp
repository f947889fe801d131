// Computes something from the result of an instruction, and uses that.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

bool addUser(MutationContext &M, Instruction &I) {
  Type *Ty = I.getType();
  M.insertAfter(I);
  if (!isNumber(Ty) || I.isTerminator()) {
    M.observe(M.expression(M.numberType(), 2));
    return true;
  }
  SmallVector<Use *> Old(make_pointer_range(I.uses()));
  M.Preferred = &I;
  if (Old.empty() || M.Rng.oneIn(3)) {
    Value *New = M.expression(
        M.Rng.oneIn(2) ? Ty->getWithNewType(M.Builder.getInt1Ty()) : Ty, 1);
    // Of any type, it can take the place of what is returned.
    if (Old.size() == 1 && isa<ReturnInst>(Old[0]->getUser()) &&
        M.F.size() == 1 && M.F.use_empty())
      *Old[0] = New;
    else
      M.observe(New);
    return true;
  }
  Value *New = M.expression(Ty, 1 + M.Rng.oneIn(4));
  for (Use *Each : Old)
    *Each = New;
  return true;
}

} // namespace irwhy::fuzz
