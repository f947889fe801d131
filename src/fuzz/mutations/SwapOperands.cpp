// Exchanges two operands that have one type, the targets of a branch too.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

bool swapOperands(MutationContext &M, Instruction &I) {
  if (auto *Branch = dyn_cast<BranchInst>(&I);
      Branch && Branch->isConditional()) {
    Branch->swapSuccessors();
    return true;
  }
  Use *First =
      isa<PHINode>(I) ? nullptr : chooseOperand(I, M.Rng, isReplaceable);
  Use *Second =
      !First ? nullptr : chooseOperand(I, M.Rng, [&](const Use &Each) {
        return Each != *First && Each->getType() == First->get()->getType() &&
               isReplaceable(Each);
      });
  if (Second)
    First->swap(*Second);
  return Second;
}

} // namespace irwhy::fuzz
