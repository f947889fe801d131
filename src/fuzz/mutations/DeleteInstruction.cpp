// Deletes an instruction, or returns its value at once. What only it used goes
// with it.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

bool deleteInstruction(MutationContext &M, Instruction &I) {
  Type *Ty = I.getType();
  if (I.isTerminator() || I.isEHPad() || Ty->isTokenTy())
    return false;
  if (isNumber(Ty) && M.F.size() == 1 && M.F.use_empty() && M.Rng.oneIn(4)) {
    BasicBlock &Block = M.F.front();
    while (&Block.back() != &I)
      Block.back().eraseFromParent();
    ReturnInst::Create(M.F.getContext(), &I, &Block);
    return true;
  }
  if (!I.use_empty()) {
    Use *Operand = chooseOperand(I, M.Rng, [&](const Use &Each) {
      return Each->getType() == Ty && Each != &I;
    });
    Value *New = Operand && M.Rng.oneIn(2) ? *Operand : M.newArgument(Ty);
    if (!New)
      return false;
    I.replaceAllUsesWith(New);
  }
  I.eraseFromParent();
  return true;
}

} // namespace irwhy::fuzz
