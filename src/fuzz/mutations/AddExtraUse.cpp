// Gives a value one more use, which shows if a pass changes it in place.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

bool addExtraUse(MutationContext &M, Instruction &I) {
  if (I.isTerminator() ||
      !(isNumber(I.getType()) || I.getType()->isPointerTy()))
    return false;
  if (M.Rng.oneIn(2))
    M.insertAfter(I);
  else
    M.insertBefore(*I.getParent()->getTerminator());
  M.passToCall(&I);
  return true;
}

} // namespace irwhy::fuzz
