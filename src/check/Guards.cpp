// Whether what holds on only some paths can reach a use, or is guarded by a
// branch in between.

#include "check/AbstractInterpreter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

/// Whether \p V is computed from an argument that nothing else looks at.
static bool isIndependent(const Value &V) {
  if (const auto *Load = dyn_cast<LoadInst>(&V)) {
    const Value *Slot = Load->getPointerOperand();
    return isa<AllocaInst>(Slot) && Slot->hasNUses(2) &&
           any_of(Slot->users(), [](const User *Each) {
             return isa<StoreInst>(Each) && isIndependent(*Each->getOperand(0));
           });
  }
  if (const auto *I = dyn_cast<Instruction>(&V))
    return V.hasOneUse() &&
           (isa<CastInst>(I) ||
            (isa<CmpInst>(I) && isa<Constant>(I->getOperand(1)))) &&
           isIndependent(*I->getOperand(0));
  return isa<Argument>(V) && V.hasOneUse();
}

/// clang sends every way out of a scope through one block, which then switches
/// on a local that says where each was going. That tells them apart again.
static bool endsInCleanupSwitch(const BasicBlock &JoinBlock) {
  constexpr unsigned MaxBlocks = 8;
  const BasicBlock *Last = &JoinBlock;
  for (unsigned Left = MaxBlocks; Left && Last->getSingleSuccessor(); --Left)
    Last = Last->getSingleSuccessor();
  const auto *Switch = dyn_cast<SwitchInst>(Last->getTerminator());
  const auto *Load =
      dyn_cast_or_null<LoadInst>(Switch ? Switch->getCondition() : nullptr);
  return Load && isa<AllocaInst>(Load->getPointerOperand()) &&
         all_of(Load->getPointerOperand()->users(), [](const User *Each) {
           return !isa<StoreInst>(Each) || isa<Constant>(Each->getOperand(0));
         });
}

/// A test in between is most often what tells the paths apart again, as in
/// `if (ok) x = 1; ... if (ok) use(x);`.
bool AbstractInterpreter::isReachedFromJoin(const BasicBlock &Use,
                                            const BasicBlock &JoinBlock) {
  if (endsInCleanupSwitch(JoinBlock))
    return false;
  if (!PostDominators)
    PostDominators =
        std::make_unique<PostDominatorTree>(const_cast<Function &>(root()));
  for (const BasicBlock *At = &Use;
       !PostDominators->dominates(At, &JoinBlock);) {
    At = At->getUniquePredecessor();
    const auto *Test = At ? dyn_cast<BranchInst>(At->getTerminator()) : nullptr;
    if (!Test ||
        (Test->isConditional() && !isIndependent(*Test->getCondition())))
      return false;
  }
  return true;
}

} // namespace irwhy::check
