#include "fields/CounterRegions.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::fields {

static constexpr size_t MaxBlocksBetween = 16;

/// Whether what follows \p I may run more or less often than it, or in another
/// process.
static bool endsRegion(const Instruction &I) {
  return isa<CallBase>(I) &&
         (!isa<IntrinsicInst>(I) || !I.willReturn() || I.mayThrow());
}

/// Whether each time that \p From is left, \p To is entered just once.
static bool alwaysLeads(const BasicBlock &From, const BasicBlock &To,
                        const DenseMap<const BasicBlock *, unsigned> &Order) {
  SmallSetVector<const BasicBlock *, 8> Between;
  Between.insert(&From);
  for (size_t Next = 0; Next != Between.size(); ++Next) {
    const BasicBlock *Block = Between[Next];
    if (Next == MaxBlocksBetween || succ_empty(Block) ||
        succ_size(Block) > MaxBlocksBetween ||
        (Next != 0 && any_of(*Block, endsRegion)))
      return false;
    for (const BasicBlock *Each : successors(Block)) {
      if (Order.lookup(Each) <= Order.lookup(Block))
        return false;
      if (Each != &To)
        Between.insert(Each);
    }
  }
  // Nor may a loop come back into the middle.
  auto IsClosed = [&](const BasicBlock *Block) {
    return all_of(predecessors(Block), [&](const BasicBlock *Each) {
      return Between.contains(Each);
    });
  };
  return IsClosed(&To) && all_of(drop_begin(Between), IsClosed);
}

DenseMap<const Instruction *, unsigned> findCounterRegions(const Function &F) {
  DominatorTree Tree(const_cast<Function &>(F));
  ReversePostOrderTraversal Blocks(&F);
  DenseMap<const BasicBlock *, unsigned> Order, AtEnd;
  for (const BasicBlock *Block : Blocks)
    Order.try_emplace(Block, Order.size());
  DenseMap<const Instruction *, unsigned> Regions;
  unsigned Count = 0;
  for (const BasicBlock *Block : Blocks) {
    const DomTreeNode *Above = Tree.getNode(Block)->getIDom();
    unsigned Region = Above && alwaysLeads(*Above->getBlock(), *Block, Order)
                          ? AtEnd.lookup(Above->getBlock())
                          : ++Count;
    for (const Instruction &I : *Block) {
      if (I.mayReadOrWriteMemory() || isa<CallBase>(I))
        Regions[&I] = Region;
      if (endsRegion(I))
        Region = ++Count;
    }
    AtEnd[Block] = Region;
  }
  return Regions;
}

} // namespace irwhy::fields
