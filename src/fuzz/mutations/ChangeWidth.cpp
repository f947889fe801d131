// Makes one integer or floating-point type another, throughout the function.

#include "fuzz/Retype.h"

using namespace llvm;

namespace irwhy::fuzz {

bool changeWidth(MutationContext &M, Instruction &I) {
  Type *From = (isa<CmpInst, StoreInst>(I) ? I.getOperand(0) : &I)
                   ->getType()
                   ->getScalarType();
  if (!isNumber(From) || From->isIntegerTy(1))
    return false;
  Type *To =
      From->isFloatingPointTy() ? M.newFloatType()
      : M.Rng.oneIn(3)
          ? M.Builder.getIntNTy(1 + M.Rng.below(M.Rng.oneIn(2) ? 8 : 130))
          : M.newIntegerType();
  return To != From && retype(M, [&](Type *Ty) {
           return Ty->getScalarType() == From ? Ty->getWithNewType(To) : Ty;
         });
}

} // namespace irwhy::fuzz
