#include "check/Route.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

/// Reverse post-order, with the blocks of each loop drawn together.
static std::vector<const BasicBlock *> orderBlocks(const Function &F) {
  ReversePostOrderTraversal<const Function *> Walk(&F);
  std::vector<const BasicBlock *> Order(Walk.begin(), Walk.end());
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

void Route::findLoops() {
  for (unsigned Place = Stops.size(); Place-- != 0;) {
    Stop &Here = Stops[Place];

    for (const BasicBlock *Successor : successors(Here.Block)) {
      unsigned Next = Places.lookup(Successor);
      if (Next <= Place)
        Stops[Next].LoopEnd = std::max(Stops[Next].LoopEnd, Place + 1);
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
  constexpr size_t MaxDepth = 5;
  SmallVector<unsigned> Starts;
  for (auto [Place, Here] : enumerate(Stops)) {
    while (!Starts.empty() && Stops[Starts.back()].LoopEnd == Place)
      Starts.pop_back();
    Here.IsSideEntry =
        !Starts.empty() &&
        any_of(predecessors(Here.Block), [&](const BasicBlock *From) {
          return Places.lookup_or(From, UINT_MAX) < Starts.back();
        });
    Here.Forgets =
        Starts.size() == MaxDepth && std::exchange(Here.LoopEnd, 0) != 0;
    if (Here.LoopEnd)
      Starts.push_back(Place);
    Cost += Here.Block->size() * (Starts.empty() ? 1 : 3);
  }
}

} // namespace irwhy::check
