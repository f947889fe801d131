// A forward analysis of two properties about each candidate, which must hold on
// every path: it is alive, and it holds a stored value.

#include "exec/lower/Locals.h"
#include "exec/Machine.h"
#include "exec/libc/Library.h"
#include "exec/monitor/Contract.h"
#include "exec/monitor/TypeTags.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

bool isCandidate(Machine &M, const AllocaInst &Alloca) {
  Type *Ty = Alloca.getAllocatedType();
  if (Alloca.isArrayAllocation() ||
      !(Ty->isIntOrPtrTy() || Ty->isFloatingPointTy()) ||
      M.Types.of(Ty).Slots != 1)
    return false;
  TypeTag Common = 0;
  return all_of(Alloca.users(), [&](const User *Each) {
    TypeTag Own = M.Tags.of(*Each);
    Common = Common ? Common : Own;
    if ((Own && Own != Common) || isInvariantLoad(*Each) ||
        (hasAliasScopes(*cast<Instruction>(Each)) &&
         M.checks(Code::BrokenAliasScope)))
      return false;
    if (const auto *Load = dyn_cast<LoadInst>(Each))
      return Load->isSimple() && Load->getType() == Ty &&
             Load->getAlign() <= Alloca.getAlign();
    if (const auto *Store = dyn_cast<StoreInst>(Each))
      return Store->isSimple() && Store->getValueOperand() != &Alloca &&
             Store->getValueOperand()->getType() == Ty &&
             Store->getAlign() <= Alloca.getAlign();
    return isa<LifetimeIntrinsic>(Each);
  });
}

class LocalAnalysis {
public:
  LocalAnalysis(Machine &M, const Function &F) {
    for (const Instruction &I : F.getEntryBlock())
      if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
        if (isCandidate(M, *Alloca))
          Numbers.try_emplace(Alloca, Numbers.size());
    Unsafe.resize(Numbers.size());
  }

  SmallPtrSet<const Value *, 16> run(const Function &F);

private:
  static unsigned alive(unsigned Number) { return 2 * Number; }
  static unsigned stored(unsigned Number) { return (2 * Number) + 1; }
  void step(const Instruction &I, BitVector &State);

  DenseMap<const Value *, unsigned> Numbers;
  BitVector Unsafe;
};

void LocalAnalysis::step(const Instruction &I, BitVector &State) {
  const auto *Marker = dyn_cast<LifetimeIntrinsic>(&I);
  const Value *Local = Marker               ? Marker->getArgOperand(0)
                       : isa<AllocaInst>(I) ? &I
                                            : getLoadStorePointerOperand(&I);
  auto Found = Numbers.find(Local);
  if (!Local || Found == Numbers.end())
    return;
  unsigned Number = Found->second;
  if (isa<LoadInst, StoreInst>(I)) {
    if (!State[isa<LoadInst>(I) ? stored(Number) : alive(Number)])
      Unsafe.set(Number);
    State.set(stored(Number));
    return;
  }
  State[alive(Number)] =
      Marker ? Marker->getIntrinsicID() == Intrinsic::lifetime_start
             : !startsDead(cast<AllocaInst>(I));
  State.reset(stored(Number));
}

SmallPtrSet<const Value *, 16> LocalAnalysis::run(const Function &F) {
  ReversePostOrderTraversal<const Function *> Order(&F);
  // The properties start out true and only ever turn false, so what is unsafe
  // in one round is unsafe at the end.
  DenseMap<const BasicBlock *, BitVector> AtEnd;
  for (bool Changed = !Numbers.empty(); std::exchange(Changed, false);) {
    for (const BasicBlock *Block : Order) {
      BitVector State(2 * Numbers.size(), true);
      for (const BasicBlock *From : predecessors(Block))
        if (auto Found = AtEnd.find(From); Found != AtEnd.end())
          State &= Found->second;
      for (const Instruction &I : *Block)
        step(I, State);
      BitVector &Known = AtEnd[Block];
      Changed |= Known != State;
      Known = std::move(State);
    }
  }
  SmallPtrSet<const Value *, 16> Safe;
  for (auto [Alloca, Number] : Numbers)
    if (!Unsafe[Number])
      Safe.insert(Alloca);
  return Safe;
}

} // namespace

bool callsSetjmp(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && libc::setsJump(Call->getCalledOperand()->getName());
  });
}

SmallPtrSet<const Value *, 16> findSafeLocals(Machine &M, const Function &F) {
  return LocalAnalysis(M, F).run(F);
}

} // namespace irwhy::exec
