// Scalars and byte offsets in place of arrays and structs.

#include "reduce/edits/Utils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy::reduce {

/// What \p Object of type \p Ty might be instead: the type of an access to it,
/// or else that of its first scalar.
static Type *scalarFor(Value &Object, Type *Ty) {
  for (User *Each : Object.users())
    if (getLoadStorePointerOperand(Each) == &Object)
      Ty = getLoadStoreType(Each);
  while (Ty->isAggregateType() && Ty->getNumContainedTypes() != 0)
    Ty = Ty->getContainedType(0);
  return Ty;
}

void flattenAggregates(DeltaContext &D) {
  for (GlobalVariable &Global : D.M.globals()) {
    if (!Global.getValueType()->isAggregateType() || !D.shouldApply())
      continue;
    bool IsDefined = Global.hasInitializer();
    Global.replaceInitializer(zeroOf(scalarFor(Global, Global.getValueType())));
    if (!IsDefined)
      Global.setInitializer(nullptr);
  }
  for (Function &F : D.M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && Local->getAllocatedType()->isAggregateType() &&
          D.shouldApply())
        Local->setAllocatedType(scalarFor(I, Local->getAllocatedType()));

      auto *Address = dyn_cast<GetElementPtrInst>(&I);
      if (!Address || !Address->getSourceElementType()->isAggregateType() ||
          !Address->getType()->isPointerTy())
        continue;
      APInt Offset(F.getDataLayout().getIndexTypeSizeInBits(I.getType()), 0);
      if (!Address->accumulateConstantOffset(F.getDataLayout(), Offset) ||
          !D.shouldApply())
        continue;
      IRBuilder<> Builder(&I);
      auto *Flat = GetElementPtrInst::Create(
          Builder.getInt8Ty(), Address->getPointerOperand(),
          {Builder.getInt(Offset)}, Address->getNoWrapFlags(), "",
          I.getIterator());
      Flat->copyMetadata(I);
      Flat->takeName(&I);
      replace(I, Flat);
    }
  }
}

} // namespace irwhy::reduce
