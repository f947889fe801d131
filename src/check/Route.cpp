#include "check/Route.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

Route::Route(const Function &F) {
  for (auto [Place, Block] :
       enumerate(ReversePostOrderTraversal<const Function *>(&F)))
    Places[Block] = Place;
  // The components come last first.
  Stops.resize(Places.size());
  unsigned End = Stops.size();
  for (auto Leg = scc_begin(&F); !Leg.isAtEnd(); End -= (*Leg).size(), ++Leg) {
    SmallVector<const BasicBlock *> Blocks(Leg->begin(), Leg->end());
    sort(Blocks, [&](const BasicBlock *A, const BasicBlock *B) {
      return Places.lookup(A) < Places.lookup(B);
    });
    for (auto [Index, Block] : enumerate(Blocks))
      Stops[End - Blocks.size() + Index] = {Block, End, Leg.hasCycle()};
  }
  for (auto [Place, Each] : enumerate(Stops))
    Places[Each.Block] = Place;

  for (unsigned Place = Stops.size(); Place-- != 0;) {
    Stop &From = Stops[Place];
    Cost += From.Block->size() * (From.IsInLoop ? 3 : 1);
    From.IsDoomed =
        !From.IsInLoop && !isa<ReturnInst>(From.Block->getTerminator());
    for (const BasicBlock *Successor : successors(From.Block)) {
      unsigned Next = Places.lookup(Successor);
      Stop &To = Stops[Next];
      To.IsHeader |= To.IsInLoop && (Next <= Place || Next >= From.LegEnd);
      From.IsDoomed &= To.IsDoomed;
    }
  }
}

} // namespace irwhy::check
