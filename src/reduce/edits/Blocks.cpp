// Fewer blocks and edges.

#include "reduce/edits/Utils.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy::reduce {

/// An `invoke` that only goes on is a call.
static void keepOnly(BasicBlock &Block, BasicBlock *Successor) {
  if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator());
      Invoke && Successor != Invoke->getUnwindDest())
    changeToCall(Invoke);
  endWith(Block, Successor);
}

static void dropEdgesTo(BasicBlock &Block,
                        function_ref<bool(const BasicBlock *)> IsDropped) {
  auto Left =
      to_vector(make_filter_range(successors(&Block), std::not_fn(IsDropped)));
  auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
  if (!Switch || all_equal(Left))
    return keepOnly(Block, Left.empty() ? nullptr : Left.front());
  for (auto Case = Switch->case_begin(); Case != Switch->case_end();) {
    if (IsDropped(Case->getCaseSuccessor())) {
      Case->getCaseSuccessor()->removePredecessor(&Block, true);
      Case = Switch->removeCase(Case);
    } else {
      ++Case;
    }
  }
}

void dropUnexecuted(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  auto IsSkipped = [&](const BasicBlock *Block) {
    return Seen.wasSkipped(*Block);
  };
  for (Function &F : D.M) {
    if (F.isDeclaration())
      continue;
    if (IsSkipped(&F.getEntryBlock())) {
      if (D.shouldApply())
        dropBody(F);
    } else if (auto Taken = D.choose(F,
                                     [&](BasicBlock &Block) {
                                       return !IsSkipped(&Block) &&
                                              any_of(successors(&Block),
                                                     IsSkipped);
                                     });
               !Taken.empty()) {
      changeEdges(F, [&] {
        for (BasicBlock *Block : Taken)
          dropEdgesTo(*Block, IsSkipped);
      });
    }
  }
}

namespace {

using BlockSet = SmallPtrSet<BasicBlock *, 16>;

/// The edge by which control first leaves \p ToDelete from \p Start, if it can.
std::pair<BasicBlock *, BasicBlock *> findWayOut(BasicBlock *Start,
                                                 const BlockSet &ToDelete) {
  SetVector<BasicBlock *> Passed;
  Passed.insert(Start);
  for (size_t Next = 0; Next != Passed.size(); ++Next) {
    for (BasicBlock *Each : successors(Passed[Next])) {
      if (ToDelete.contains(Each))
        Passed.insert(Each);
      else if (!Each->isEHPad())
        return {Passed[Next], Each};
    }
  }
  return {};
}

/// Leads the edges of \p Block round \p ToDelete. What dominated a block that
/// is left still does.
void bypass(BasicBlock &Block, const BlockSet &ToDelete) {
  Instruction *End = Block.getTerminator();
  for (unsigned Index = 0; Index != End->getNumSuccessors(); ++Index) {
    BasicBlock *Old = End->getSuccessor(Index);
    if (!ToDelete.contains(Old) || Old->isEHPad())
      continue;
    auto [Last, Target] = findWayOut(Old, ToDelete);
    if (!Target)
      continue;
    for (PHINode &Phi : Target->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(
                          is_contained(Phi.blocks(), &Block) ? &Block : Last),
                      &Block);
    End->setSuccessor(Index, Target);
    for (PHINode &Phi : Old->phis())
      Phi.removeIncomingValue(&Block, /*DeletePHIIfEmpty=*/false);
  }
  auto IsDeleted = [&](const BasicBlock *Each) {
    return ToDelete.contains(Each);
  };
  if (any_of(successors(&Block), IsDeleted))
    dropEdgesTo(Block, IsDeleted);
  if (auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
      Switch && IsDeleted(Switch->getDefaultDest()))
    endWith(Block, Switch->getSuccessor(1));
}

} // namespace

void dropBlocks(DeltaContext &D) {
  for (Function &F : D.M) {
    std::vector<BasicBlock *> ToDelete =
        D.choose(F, std::not_fn(&BasicBlock::isEntryBlock));
    if (ToDelete.empty())
      continue;
    BlockSet IsDeleted(from_range, ToDelete);
    for (BasicBlock &Block : F)
      if (!IsDeleted.contains(&Block))
        bypass(Block, IsDeleted);
    deleteBlocks(ToDelete);
    for (BasicBlock &Block : F)
      while (pred_empty(&Block) && isa<PHINode>(Block.front()))
        replace(Block.front());
  }
}

/// Each way out of each block, returning among them. The same way out of all
/// blocks comes in one run, since one block can take only one.
void foldBranches(DeltaContext &D) {
  MapVector<Function *, MapVector<BasicBlock *, BasicBlock *>> Taken;
  for (int Way : {-1, 1, 0})
    for (Function &F : D.M)
      for (BasicBlock &Block : F)
        if (unsigned Ways = succ_size(&Block);
            Ways >= (Way < 0 ? 1 : 2) && D.shouldApply())
          Taken[&F][&Block] =
              Way < 0 ? nullptr
                      : Block.getTerminator()->getSuccessor(Way * (Ways - 1));
  for (auto &Each : Taken) {
    changeEdges(*Each.first, [&] {
      for (auto [Block, Successor] : Each.second)
        keepOnly(*Block, Successor);
    });
  }
}

void mergeBlocks(DeltaContext &D) {
  for (Function &F : D.M)
    for (BasicBlock *Block : D.choose(F, [](BasicBlock &Each) {
           const BasicBlock *Before = Each.getUniquePredecessor();
           return Before && Before != &Each && Before->getUniqueSuccessor();
         }))
      MergeBlockIntoPredecessor(Block);
}

/// A block that nothing leads to comes next where the first one returns.
void reconnectBlocks(DeltaContext &D) {
  for (Function &F : D.M) {
    for (BasicBlock *Block : D.choose(F, [&](BasicBlock &Each) {
           return !Each.isEntryBlock() && succ_empty(&F.getEntryBlock());
         })) {
      endWith(F.getEntryBlock(), Block);
      MergeBlockIntoPredecessor(Block);
    }
  }
}

} // namespace irwhy::reduce
