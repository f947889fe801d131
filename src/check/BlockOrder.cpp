#include "check/BlockOrder.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

/// Reverse post-order, with the blocks of each loop drawn together.
static std::vector<const BasicBlock *> orderBlocks(const Function &F) {
  ReversePostOrderTraversal<const Function *> Traversal(&F);
  std::vector<const BasicBlock *> Order(Traversal.begin(), Traversal.end());
  if (Order.size() < 3)
    return Order;
  DominatorTree Dominators(const_cast<Function &>(F));
  LoopInfo Loops(Dominators);
  // A loop's members, where a header stands for the loop inside.
  DenseMap<const Loop *, SmallVector<const BasicBlock *>> Members;
  for (const BasicBlock *Block : Order) {
    const Loop *Own = Loops.getLoopFor(Block);
    Members[Own].push_back(Block);
    if (Own && Own->getHeader() == Block)
      Members[Own->getParentLoop()].push_back(Block);
  }
  Order.clear();
  auto Add = [&](auto &Self, const Loop *Within) -> void {
    for (const BasicBlock *Block : Members.at(Within)) {
      if (const Loop *Own = Loops.getLoopFor(Block); Own != Within)
        Self(Self, Own);
      else
        Order.push_back(Block);
    }
  };
  Add(Add, nullptr);
  return Order;
}

void BlockOrder::findLoops() {
  for (unsigned Index = Nodes.size(); Index-- != 0;) {
    Node &Here = Nodes[Index];

    for (const BasicBlock *Successor : successors(Here.Block)) {
      unsigned Next = IndexOf.lookup(Successor);
      if (Next <= Index)
        Nodes[Next].LoopEnd = std::max(Nodes[Next].LoopEnd, Index + 1);
    }
    for (unsigned Inner = Index + 1; Inner < Here.LoopEnd;
         Inner = std::max(Inner + 1, Nodes[Inner].LoopEnd))
      Here.LoopEnd = std::max(Here.LoopEnd, Nodes[Inner].LoopEnd);
  }
}

BlockOrder::BlockOrder(const Function &F) {
  for (const BasicBlock *Block : orderBlocks(F)) {
    IndexOf[Block] = Nodes.size();
    Nodes.push_back({Block});
  }
  findLoops();
  constexpr size_t MaxDepth = 5;
  SmallVector<unsigned> Starts;
  for (auto [Index, Here] : enumerate(Nodes)) {
    while (!Starts.empty() && Nodes[Starts.back()].LoopEnd == Index)
      Starts.pop_back();
    Here.IsSideEntry =
        !Starts.empty() &&
        any_of(predecessors(Here.Block), [&](const BasicBlock *From) {
          return IndexOf.lookup_or(From, UINT_MAX) < Starts.back();
        });
    Here.StartsUnknown =
        Starts.size() == MaxDepth && std::exchange(Here.LoopEnd, 0) != 0;
    if (Here.LoopEnd)
      Starts.push_back(Index);
    Cost += Here.Block->size() * (Starts.empty() ? 1 : 3);
  }
}

} // namespace irwhy::check
