#include "check/Route.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

/// Reverse post-order, with the blocks of each cycle drawn together.
static std::vector<const BasicBlock *> orderBlocks(const Function &F) {
  if (F.getEntryBlock().getTerminator()->getNumSuccessors() == 0)
    return {&F.getEntryBlock()};
  CycleInfo Cycles;
  Cycles.compute(const_cast<Function &>(F));
  // A cycle's members, where a header stands for the cycle inside.
  DenseMap<const Cycle *, SmallVector<const BasicBlock *>> Members;
  for (const BasicBlock *Block :
       ReversePostOrderTraversal<const Function *>(&F)) {
    const Cycle *Own = Cycles.getCycle(Block);
    Members[Own].push_back(Block);
    if (Own && Own->getHeader() == Block)
      Members[Own->getParentCycle()].push_back(Block);
  }
  std::vector<const BasicBlock *> Order;
  auto Add = [&](auto &Self, const Cycle *Within) -> void {
    for (const BasicBlock *Block : Members.at(Within)) {
      if (const Cycle *Own = Cycles.getCycle(Block); Own != Within)
        Self(Self, Own);
      else
        Order.push_back(Block);
    }
  };
  Add(Add, nullptr);
  return Order;
}

void Route::findLoops() {
  for (unsigned Place = Stops.size(); Place-- != 0;) {
    Stop &Here = Stops[Place];
    Here.IsDoomed = !isa<ReturnInst>(Here.Block->getTerminator());
    for (const BasicBlock *Successor : successors(Here.Block)) {
      unsigned Next = Places.lookup(Successor);
      if (Next <= Place)
        Stops[Next].LoopEnd = std::max(Stops[Next].LoopEnd, Place + 1);
      Here.IsDoomed &= Next > Place && Stops[Next].IsDoomed;
    }
    for (unsigned Inner = Place + 1; Inner < Here.LoopEnd;
         Inner = std::max(Inner + 1, Stops[Inner].LoopEnd))
      Here.LoopEnd = std::max(Here.LoopEnd, Stops[Inner].LoopEnd);
  }
}

Route::Route(const Function &F) {
  for (const BasicBlock *Block : orderBlocks(F)) {
    Places[Block] = Stops.size();
    Stops.push_back({Block});
  }
  findLoops();
  SmallVector<unsigned> Starts;
  for (auto [Place, Here] : enumerate(Stops)) {
    while (!Starts.empty() && Stops[Starts.back()].LoopEnd == Place)
      Starts.pop_back();
    Here.IsSideEntry =
        !Starts.empty() &&
        any_of(predecessors(Here.Block), [&](const BasicBlock *From) {
          return Places.lookup_or(From, UINT_MAX) < Starts.back();
        });
    if (Here.LoopEnd)
      Starts.push_back(Place);
    Cost += Here.Block->size() * (Starts.empty() ? 1 : 3);
  }
}

} // namespace irwhy::check
