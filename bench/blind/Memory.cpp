// Passes on loads, stores and addresses.

#include "Blind.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace blind;

namespace {

// Forwards stores to loads; misses an overlapping store that starts lower.
struct ForwardStores : Peephole<ForwardStores> {
  static StringRef name() { return "blind-13"; }

  static Value *fold(Instruction &I, IRBuilder<> &) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || !Load->isSimple() || Load->getType()->isScalableTy())
      return nullptr;
    const DataLayout &DL = I.getDataLayout();
    int64_t Begin = 0;
    Value *Base =
        GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Begin, DL);
    uint64_t Size = DL.getTypeStoreSize(Load->getType()).getFixedValue();
    for (Instruction *Prev = I.getPrevNode(); Prev;
         Prev = Prev->getPrevNode()) {
      if (!Prev->mayWriteToMemory())
        continue;
      auto *Store = dyn_cast<StoreInst>(Prev);
      if (!Store || !Store->isSimple())
        return nullptr;
      int64_t Offset = 0;
      Value *Other = GetPointerBaseWithConstantOffset(
          Store->getPointerOperand(), Offset, DL);
      if (Other != Base) {
        if (isa<AllocaInst, GlobalVariable>(Base) &&
            isa<AllocaInst, GlobalVariable>(Other))
          continue;
        return nullptr;
      }
      Value *Stored = Store->getValueOperand();
      if (Offset == Begin && Stored->getType() == Load->getType())
        return Stored;
      if (static_cast<uint64_t>(Offset) - Begin < Size)
        return nullptr;
    }
    return nullptr;
  }
};

// Deletes overwritten stores; takes memcpy and memmove only to write.
struct DeleteDeadStores : PassInfoMixin<DeleteDeadStores> {
  static StringRef name() { return "blind-14"; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    AAResults &AA = FAM.getResult<AAManager>(F);
    SmallVector<StoreInst *> Dead;
    for (Instruction &I : instructions(F)) {
      auto *Store = dyn_cast<StoreInst>(&I);
      if (Store && Store->isSimple() && isOverwritten(*Store, AA))
        Dead.push_back(Store);
    }
    for (StoreInst *Store : Dead)
      Store->eraseFromParent();
    return preservedUnless(!Dead.empty());
  }

  static bool isOverwritten(StoreInst &Store, AAResults &AA) {
    for (Instruction *I = Store.getNextNode(); I; I = I->getNextNode()) {
      if (I->isVolatile() || I->isAtomic())
        return false;
      if (auto *Later = dyn_cast<StoreInst>(I)) {
        if (Later->getPointerOperand() == Store.getPointerOperand() &&
            Later->getAccessType() == Store.getAccessType())
          return true;
      } else if (auto *Load = dyn_cast<LoadInst>(I)) {
        if (!AA.isNoAlias(MemoryLocation::get(Load),
                          MemoryLocation::get(&Store)))
          return false;
      } else if (!isa<MemIntrinsic>(I) &&
                 (I->mayReadFromMemory() || I->mayHaveSideEffects())) {
        return false;
      }
    }
    return false;
  }
};

// Merges constant GEPs; keeps the outer flags whatever the inner one has.
struct MergeOffsets : Peephole<MergeOffsets> {
  static StringRef name() { return "blind-15"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    auto *Outer = dyn_cast<GetElementPtrInst>(&I);
    if (!Outer || !I.getType()->isPointerTy())
      return nullptr;
    if (Outer->hasAllZeroIndices())
      return Outer->getPointerOperand();
    auto *Inner = dyn_cast<GetElementPtrInst>(Outer->getPointerOperand());
    const DataLayout &DL = I.getDataLayout();
    APInt First(DL.getIndexTypeSizeInBits(I.getType()), 0), Second = First;
    if (!Inner || !Inner->accumulateConstantOffset(DL, First) ||
        !Outer->accumulateConstantOffset(DL, Second))
      return nullptr;
    bool Overflow = false;
    APInt Sum = First.sadd_ov(Second, Overflow);
    if (Overflow)
      return nullptr;
    return B.CreatePtrAdd(Inner->getPointerOperand(), B.getInt(Sum), "",
                          Outer->getNoWrapFlags());
  }
};

} // namespace

bool blind::addMemoryPass(StringRef Name, FunctionPassManager &FPM) {
  return addNamed<ForwardStores, DeleteDeadStores, MergeOffsets>(Name, FPM);
}
