// Writes to memory that the function may also reach by another pointer.

#include "fuzz/MutationContext.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace irwhy::fuzz {

static void createIntrinsic(MutationContext &M, Value *To, Type *Ty) {
  uint64_t Size = M.Rng.oneIn(2)
                      ? M.F.getDataLayout().getTypeStoreSize(Ty).getFixedValue()
                      : 1 + M.Rng.below(16);
  Type *Byte = M.Builder.getInt8Ty();
  switch (M.Rng.below(5)) {
  case 0:
  case 1:
    M.Builder.CreateMemSet(
        To, M.Rng.oneIn(4) ? M.variable(Byte) : M.constant(Byte), Size, {});
    break;
  case 2:
    M.Builder.CreateMemMove(To, {}, M.address(Ty), {}, Size);
    break;
  default:
    M.Builder.CreateMemCpy(To, {}, M.address(Ty), {}, Size);
  }
}

bool addStore(MutationContext &M, Instruction &I) {
  if (!M.Options.HasPointers)
    return false;
  if (M.Rng.oneIn(2))
    M.insertBefore(I);
  else
    M.insertAfter(I);
  Type *Ty = M.Rng.oneIn(16) ? M.Builder.getPtrTy() : M.numberType();
  Value *To = M.address(Ty);
  if (M.Rng.oneIn(7)) {
    createIntrinsic(M, To, Ty);
    return true;
  }
  Value *Stored =
      M.Rng.oneIn(3) ? M.constant(Ty) : M.expression(Ty, M.Rng.oneIn(4));
  if (Ty->isIntegerTy(32) && M.Rng.oneIn(20))
    M.observe(M.Builder.CreateAtomicRMW(
        AtomicRMWInst::BinOp(M.Rng.below(AtomicRMWInst::UMin + 1)), To, Stored,
        {}, AtomicOrdering::Monotonic));
  else
    M.Builder.CreateStore(Stored, To, /*isVolatile=*/M.Rng.oneIn(30));
  return true;
}

} // namespace irwhy::fuzz
