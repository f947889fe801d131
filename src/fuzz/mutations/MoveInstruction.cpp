// Moves an instruction to any place where its operands and its uses allow it.

#include "fuzz/MutationContext.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy::fuzz {

bool moveInstruction(MutationContext &M, Instruction &I) {
  if (I.isTerminator() || I.isEHPad() || isa<PHINode, AllocaInst>(I))
    return false;
  DominatorTree Tree(M.F);
  SmallVector<Instruction *> Places;
  for (Instruction &Next : instructions(M.F)) {
    auto Precedes = [&](const Value *Operand) {
      return Tree.dominates(Operand, &Next);
    };
    auto Follows = [&](const Use &Each) {
      return Each.getUser() == &Next || Tree.dominates(&Next, Each);
    };
    if (&Next != &I && &Next != I.getNextNode() && !isa<PHINode>(Next) &&
        !Next.isEHPad() && all_of(I.operand_values(), Precedes) &&
        all_of(I.uses(), Follows))
      Places.push_back(&Next);
  }
  if (!Places.empty())
    I.moveBefore(M.Rng.among(Places)->getIterator());
  return !Places.empty();
}

} // namespace irwhy::fuzz
