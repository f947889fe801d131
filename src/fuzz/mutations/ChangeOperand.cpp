// Replaces an operand with a variable, a constant or a new expression.

#include "fuzz/MutationContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::fuzz {

bool changeOperand(MutationContext &M, Instruction &I) {
  Use *Operand = chooseOperand(I, M.Rng, isReplaceable);
  if (!Operand)
    return false;
  Value *Old = *Operand;
  Type *Ty = Old->getType();
  auto *Phi = dyn_cast<PHINode>(&I);
  M.insertBefore(Phi ? *Phi->getIncomingBlock(*Operand)->getTerminator() : I);
  SaveAndRestore<Value *> Prefers(M.Preferred, nullptr);
  switch (M.Rng.below(4)) {
  case 0:
    if (isNumber(Ty)) {
      *Operand = M.constantFor(I.getOpcode(), Operand->getOperandNo(), Ty);
      break;
    }
    [[fallthrough]];
  case 1:
    *Operand = M.variable(Ty);
    break;
  case 2:
    M.Preferred = isa<Constant>(Old) ? nullptr : Old;
    [[fallthrough]];
  default:
    *Operand = M.expression(Ty, 1 + M.Rng.oneIn(4));
  }
  return *Operand != Old;
}

} // namespace irwhy::fuzz
