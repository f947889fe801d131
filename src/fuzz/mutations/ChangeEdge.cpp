// Adds an edge to a later block, or takes one away.

#include "fuzz/MutationContext.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy::fuzz {

static bool addEdge(MutationContext &M, BranchInst &Branch) {
  BasicBlock *From = Branch.getParent(), *Old = Branch.getSuccessor(0);
  SmallVector<BasicBlock *> Later;
  for (BasicBlock &Each : make_range(std::next(From->getIterator()), M.F.end()))
    if (&Each != Old && !Each.isEHPad())
      Later.push_back(&Each);
  if (Later.empty())
    return false;
  BasicBlock *To = M.Rng.among(Later);
  M.insertBefore(Branch);
  for (PHINode &Phi : To->phis())
    Phi.addIncoming(M.Rng.oneIn(2) ? M.constant(Phi.getType())
                                   : M.variable(Phi.getType()),
                    From);
  M.Builder.CreateCondBr(M.expression(M.Builder.getInt1Ty(), M.Rng.below(2)),
                         To, Old);
  Branch.eraseFromParent();
  return true;
}

bool changeEdge(MutationContext &M, Instruction &I) {
  auto *Branch = dyn_cast<BranchInst>(I.getParent()->getTerminator());
  if (!Branch)
    return false;
  if (Branch->isUnconditional())
    return addEdge(M, *Branch);
  Branch->setCondition(M.Builder.getInt1(M.Rng.oneIn(2)));
  ConstantFoldTerminator(I.getParent());
  EliminateUnreachableBlocks(M.F);
  for (BasicBlock &Block : make_early_inc_range(M.F))
    MergeBlockIntoPredecessor(&Block);
  return true;
}

} // namespace irwhy::fuzz
