// Changes the address, the size, the alignment or the ordering of a load or a
// store.

#include "fuzz/Operations.h"

using namespace llvm;

namespace irwhy::fuzz {

static void changeSize(MutationContext &M, Instruction &I) {
  Type *Old = getLoadStoreType(&I);
  Type *New = Old->getWithNewType(M.Rng.oneIn(6) ? M.newFloatType()
                                                 : M.newIntegerType());
  if (isa<StoreInst>(I))
    return I.setOperand(0, M.Rng.oneIn(2) ? M.constant(New) : M.variable(New));
  Value *Loaded = M.Builder.CreateAlignedLoad(New, I.getOperand(0), Align(1));
  I.replaceAllUsesWith(createCast(M, Loaded, Old));
}

template <typename Access>
static void change(MutationContext &M, Access &I, AtomicOrdering Strong) {
  Use &Pointer = I.getOperandUse(I.getPointerOperandIndex());
  Type *Ty = getLoadStoreType(&I);
  const AtomicOrdering Orderings[] = {AtomicOrdering::NotAtomic,
                                      AtomicOrdering::Unordered,
                                      AtomicOrdering::Monotonic, Strong,
                                      AtomicOrdering::SequentiallyConsistent};
  switch (M.Rng.below(10)) {
  case 0:
    return I.setVolatile(!I.isVolatile());
  case 1:
    return I.setOrdering(M.Rng.among(Orderings));
  case 2:
    return I.setAlignment(Align(1 << M.Rng.below(5)));
  case 3:
  case 4:
    // It then overlaps in part what it was the same as.
    Pointer = M.Builder.CreatePtrAdd(
        Pointer,
        M.constantFor(Instruction::GetElementPtr, 1, M.Builder.getInt64Ty()));
    return I.setAlignment(Align(1));
  case 5:
  case 6:
  case 7:
    if (isNumber(Ty)) {
      I.setAlignment(Align(1));
      return changeSize(M, I);
    }
    [[fallthrough]];
  default:
    Pointer = M.address(Ty);
  }
}

bool changeAccess(MutationContext &M, Instruction &I) {
  M.insertBefore(I);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    change(M, *Load, AtomicOrdering::Acquire);
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    change(M, *Store, AtomicOrdering::Release);
  return isa<LoadInst, StoreInst>(I);
}

} // namespace irwhy::fuzz
