// Adds an `llvm.assume` about a value.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

bool addAssumption(MutationContext &M, Instruction &I) {
  Use *About = chooseOperand(I, M.Rng, [](const Use &Each) {
    return isNumber(Each->getType()) && !isa<Constant>(Each);
  });
  if (!About || isa<PHINode>(I))
    return false;
  if (M.Rng.oneIn(3))
    M.insertAfter(I);
  else
    M.insertBefore(I);
  M.Preferred = *About;
  M.Builder.CreateAssumption(
      M.expression(M.Builder.getInt1Ty(), 1 + M.Rng.oneIn(3)));
  return true;
}

} // namespace irwhy::fuzz
