// Repeats an instruction further on, perhaps with a small difference. A pass
// may take the two for the same.

#include "fuzz/Operations.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy::fuzz {

bool addSibling(MutationContext &M, Instruction &I) {
  if (I.isTerminator() || I.isEHPad() || isa<PHINode, AllocaInst>(I) ||
      !(isNumber(I.getType()) || I.getType()->isPointerTy() ||
        I.getType()->isVoidTy()))
    return false;
  DominatorTree Tree(M.F);
  SmallVector<Instruction *> Places;
  for (Instruction &Next : instructions(M.F))
    if (&Next != &I && all_of(I.operand_values(), [&](const Value *Operand) {
          return Tree.dominates(Operand, &Next);
        }))
      Places.push_back(&Next);
  if (Places.empty())
    return false;
  M.insertBefore(*M.Rng.among(Places));
  if (Value *Copy = createSibling(M, I); !Copy->getType()->isVoidTy())
    M.observe(Copy);
  return true;
}

} // namespace irwhy::fuzz
