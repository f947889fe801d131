#include "reduce/edits/Utils.h"
#include "reduce/Printing.h"
#include "refine/Pairing.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy::reduce {

bool isRemovable(const Instruction &I) {
  return !I.isTerminator() && !I.isEHPad() && !I.hasMetadata(OriginKind);
}

bool canBePassed(const Value &V) { return V.getType()->isSized(); }

void replace(Instruction &I, Value *With) {
  if (!I.use_empty())
    I.replaceAllUsesWith(With && With != &I ? With : zeroOf(I.getType()));
  I.eraseFromParent();
}

void Sweeper::noteOperandsOf(const User &ToDelete) {
  for (Value *Operand : ToDelete.operands())
    if (isa<Instruction>(Operand))
      Suspects.emplace_back(Operand);
}

void Sweeper::sweep() {
  while (!Suspects.empty()) {
    auto *I = cast_or_null<Instruction>(Suspects.pop_back_val());
    if (I && isRemovable(*I) && isInstructionTriviallyDead(I)) {
      noteOperandsOf(*I);
      I->eraseFromParent();
    }
  }
}

void endWith(BasicBlock &Block, BasicBlock *Successor) {
  bool IsKept = false;
  for (BasicBlock *Each : successors(&Block))
    if (Each != Successor || std::exchange(IsKept, true))
      for (PHINode &Phi : Each->phis())
        Phi.removeIncomingValue(&Block, /*DeletePHIIfEmpty=*/false);
  replace(*Block.getTerminator());
  IRBuilder<> Builder(&Block);
  Type *Result = Block.getParent()->getReturnType();
  if (Successor)
    Builder.CreateBr(Successor);
  else
    Builder.CreateRet(Result->isVoidTy() ? nullptr : zeroOf(Result));
}

void deleteBlocks(ArrayRef<BasicBlock *> ToDelete) {
  for (BasicBlock *Block : ToDelete)
    endWith(*Block, nullptr);
  for (BasicBlock *Block : ToDelete) {
    while (!Block->empty())
      replace(Block->back());
    Block->eraseFromParent();
  }
}

void changeEdges(Function &F, function_ref<void()> Change) {
  df_iterator_default_set<BasicBlock *> Before, After;
  auto Reach = [](BasicBlock &From, auto &Reached) {
    for (BasicBlock *Each : depth_first_ext(&From, Reached))
      std::ignore = Each;
  };
  Reach(F.getEntryBlock(), Before);
  Change();
  for (BasicBlock &Block : F)
    if (Block.isEntryBlock() || !Before.contains(&Block))
      Reach(Block, After);
  SmallVector<BasicBlock *> Stranded;
  for (BasicBlock &Block : F)
    if (!After.contains(&Block))
      Stranded.push_back(&Block);
  deleteBlocks(Stranded);
}

std::vector<GlobalValue *> listUnusedGlobals(Module &M, const Function *Root) {
  refine::Closure Needed = Root ? refine::closureOf(*Root) : refine::Closure();
  std::vector<GlobalValue *> Unused;
  for (GlobalValue &Each : M.global_values())
    if (Root ? !Needed.contains(&Each) : Each.use_empty())
      Unused.push_back(&Each);
  return Unused;
}

void deleteGlobals(ArrayRef<GlobalValue *> ToDelete) {
  for (GlobalValue *Each : ToDelete)
    if (auto *F = dyn_cast<Function>(Each))
      F->deleteBody();
  for (GlobalValue *Each : ToDelete) {
    Each->replaceAllUsesWith(zeroOf(Each->getType()));
    Each->eraseFromParent();
  }
}

void dropBody(Function &F) {
  F.deleteBody();
  F.setComdat(nullptr);
}

void dropInitializer(GlobalVariable &Global) {
  Global.setInitializer(nullptr);
  Global.setLinkage(GlobalValue::ExternalLinkage);
  Global.setComdat(nullptr);
}

} // namespace irwhy::reduce
