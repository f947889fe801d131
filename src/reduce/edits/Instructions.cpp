// Fewer instructions.

#include "llvm/IR/Instructions.h"
#include "reduce/edits/Utils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace irwhy::reduce {

static bool hasEffects(const Instruction &I) {
  return !wouldInstructionBeTriviallyDead(&I);
}

/// All that no effect depends on, cycles of phis too.
void dropDeadCode(DeltaContext &D) {
  SetVector<const Instruction *> Live;
  for (const Function &F : D.M)
    for (const Instruction &I : instructions(F))
      if (hasEffects(I))
        Live.insert(&I);
  for (size_t Next = 0; Next != Live.size(); ++Next)
    for (const Value *Operand : Live[Next]->operand_values())
      if (const auto *I = dyn_cast<Instruction>(Operand))
        Live.insert(I);
  for (Instruction *I :
       D.chooseInstructions([&](Instruction &I) { return !Live.contains(&I); }))
    if (isRemovable(*I))
      replace(*I);
}

static void drop(DeltaContext &D, function_ref<bool(Instruction &)> IsPlace,
                 Sweeper &DeadCode) {
  const Observations &Seen = D.From.seen();
  std::vector<Instruction *> Taken = D.chooseInstructions(IsPlace);
  for (Instruction *I : reverse(Taken)) {
    if (!isRemovable(*I) || (!I->use_empty() && !Seen.hasConstantFor(*I)))
      continue;
    DeadCode.noteOperandsOf(*I);
    replace(*I, I->use_empty() ? nullptr : Seen.constantFor(*I));
  }
}

/// Stores and calls, each with all that only it needed.
void dropEffects(DeltaContext &D) {
  Sweeper DeadCode;
  drop(
      D, [](Instruction &I) { return !I.isTerminator() && hasEffects(I); },
      DeadCode);
  DeadCode.sweep();
}

/// Each gives way to the constant that it was.
void dropInstructions(DeltaContext &D) {
  Sweeper Unused;
  drop(D, [](Instruction &I) { return !I.isTerminator(); }, Unused);
}

void turnIntoArguments(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  for (Function &F : make_early_inc_range(D.M)) {
    if (!D.mayAddArguments(F))
      continue;
    Signature NewSignature(D, F);
    Sweeper DeadCode;
    std::vector<Instruction *> Taken =
        D.choose(instructions(F), [](Instruction &I) {
          return isRemovable(I) && canBePassed(I) && !I.use_empty();
        });
    // From the end, so that what only those use needs no argument.
    for (Instruction *I : reverse(Taken)) {
      DeadCode.noteOperandsOf(*I);
      replace(*I, I->use_empty() ? nullptr
                                 : NewSignature.addArgument(*I, Seen.Known));
    }
    DeadCode.sweep();
    NewSignature.commit();
  }
}

/// Each gives way to one of its operands. A load gives way to what was stored.
void forwardOperands(DeltaContext &D) {
  auto Counterpart = [](Instruction &I, unsigned Index) -> Value * {
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && Index == 1) {
      for (Instruction &Before :
           make_range(I.getReverseIterator(), I.getParent()->rend()))
        if (auto *Store = dyn_cast<StoreInst>(&Before);
            Store && Store->getPointerOperand() == Load->getPointerOperand())
          return Store->getValueOperand();
    }
    return Index < I.getNumOperands() ? I.getOperand(Index) : nullptr;
  };
  // The same operand of all comes in one run, since each can take only one.
  MapVector<Instruction *, WeakTrackingVH> Taken;
  for (Function &F : D.M) {
    if (F.isDeclaration())
      continue;
    DominatorTree Tree(F);
    for (unsigned Index : {2, 1, 0})
      for (Instruction &I : instructions(F))
        if (Value *Other = isRemovable(I) ? Counterpart(I, Index) : nullptr;
            Other && Other->getType() == I.getType() && !isa<Function>(Other) &&
            Tree.dominates(Other, &I) && D.shouldApply())
          Taken[&I] = Other;
  }
  for (auto &[I, Other] : Taken)
    replace(*I, Other);
}

void promoteAllocas(DeltaContext &D) {
  for (Function &F : D.M) {
    SmallVector<AllocaInst *> Taken;
    for (Instruction &I : instructions(F))
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && isAllocaPromotable(Local) && D.shouldApply())
        Taken.push_back(Local);
    if (!Taken.empty()) {
      DominatorTree Tree(F);
      PromoteMemToReg(Taken, Tree);
    }
  }
}

} // namespace irwhy::reduce
