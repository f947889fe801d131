// Fewer flags on instructions.

#include "reduce/edits/Utils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::reduce {

static void offerFastMath(DeltaContext &D, Instruction &I) {
  using Flags = FastMathFlags;
  for (auto Set :
       {&Flags::setAllowReassoc, &Flags::setNoNaNs, &Flags::setNoInfs,
        &Flags::setNoSignedZeros, &Flags::setAllowReciprocal,
        &Flags::setAllowContract, &Flags::setApproxFunc}) {
    Flags Fewer = I.getFastMathFlags();
    (Fewer.*Set)(false);
    if (Fewer != I.getFastMathFlags() && D.shouldApply())
      I.copyFastMathFlags(Fewer);
  }
}

/// \p Access is a load or a store.
static void offerOrdering(DeltaContext &D, auto &Access) {
  if (Access.isVolatile() && D.shouldApply())
    Access.setVolatile(false);
  if (Access.isAtomic() && D.shouldApply())
    Access.setAtomic(AtomicOrdering::NotAtomic);
}

static void offerFlags(DeltaContext &D, Instruction &I) {
  if (isa<FPMathOperator>(I)) {
    offerFastMath(D, I);
  } else if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
    if (I.hasNoSignedWrap() && D.shouldApply())
      I.setHasNoSignedWrap(false);
    if (I.hasNoUnsignedWrap() && D.shouldApply())
      I.setHasNoUnsignedWrap(false);
  } else if (I.hasPoisonGeneratingFlags() && D.shouldApply()) {
    I.dropPoisonGeneratingFlags();
  }
  if (auto *Load = dyn_cast<LoadInst>(&I))
    offerOrdering(D, *Load);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    offerOrdering(D, *Store);
  if (auto *Call = dyn_cast<CallInst>(&I);
      Call && Call->getTailCallKind() != CallInst::TCK_None && D.shouldApply())
    Call->setTailCallKind(CallInst::TCK_None);
  if (auto *Call = dyn_cast<CallBase>(&I);
      Call && Call->hasOperandBundles() && D.shouldApply()) {
    CallBase *Plain = CallBase::Create(Call, ArrayRef<OperandBundleDef>(),
                                       Call->getIterator());
    Plain->copyMetadata(*Call);
    Plain->takeName(Call);
    replace(*Call, Plain);
  }
}

void dropFlags(DeltaContext &D) {
  for (Function &F : D.M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      offerFlags(D, I);
}

} // namespace irwhy::reduce
