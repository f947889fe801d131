// Gives a constant operand another value.

#include "fuzz/MutationContext.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::fuzz {

bool changeConstant(MutationContext &M, Instruction &I) {
  if (auto *Switch = dyn_cast<SwitchInst>(&I);
      Switch && Switch->getNumCases() != 0) {
    auto Case = Switch->case_begin() + int(M.Rng.below(Switch->getNumCases()));
    Case->setValue(
        cast<ConstantInt>(M.constant(Switch->getCondition()->getType())));
    return true;
  }
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I);
      Shuffle && M.Rng.oneIn(2)) {
    SmallVector<int> Mask(Shuffle->getShuffleMask());
    size_t Lane = M.Rng.below(Mask.size());
    Mask[Lane] = int(M.Rng.below((2 * Mask.size()) + 1)) + PoisonMaskElem;
    if (!ShuffleVectorInst::isValidOperands(I.getOperand(0), I.getOperand(1),
                                            Mask))
      return false;
    Shuffle->setShuffleMask(Mask);
    return true;
  }

  // An intrinsic's constant i1 is a flag, and may be either.
  Use *Operand = chooseOperand(I, M.Rng, [](const Use &Each) {
    return isa<Constant>(Each) && isNumber(Each->getType()) &&
           (isReplaceable(Each) || Each->getType()->isIntegerTy(1));
  });
  if (!Operand)
    return false;
  Value *Old = *Operand;
  Type *Ty = Old->getType();
  *Operand = isa<MemIntrinsic>(I) && Operand->getOperandNo() == 2
                 ? ConstantInt::get(Ty, M.Rng.below(33))
             : isa<SelectInst, PHINode>(I) && M.Rng.oneIn(20)
                 ? (M.Rng.oneIn(2) ? UndefValue::get(Ty) : PoisonValue::get(Ty))
                 : M.constantFor(I.getOpcode(), Operand->getOperandNo(), Ty);
  // Some folds need the same constant in two places.
  if (M.Rng.oneIn(4))
    for (Instruction &Other : instructions(M.F))
      for (Use &Each : Other.operands())
        if (Each == Old && isReplaceable(Each))
          Each = Operand->get();
  return *Operand != Old;
}

} // namespace irwhy::fuzz
