// The types of new values. Narrow integers are the likeliest, since a few
// inputs then cover most of their boundary cases.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

Type *MutationContext::newIntegerType() {
  static constexpr unsigned Usual[] = {8, 8, 8, 8, 16, 32, 32, 32, 64, 64},
                            Unusual[] = {1, 1, 2, 3, 4, 4, 7, 13, 24, 33, 128};
  return Builder.getIntNTy(Rng.oneIn(10) ? Rng.among(Unusual)
                                         : Rng.among(Usual));
}

Type *MutationContext::newFloatType() {
  return Rng.oneIn(8)   ? Builder.getHalfTy()
         : Rng.oneIn(2) ? Builder.getFloatTy()
                        : Builder.getDoubleTy();
}

unsigned MutationContext::laneCount() {
  static constexpr unsigned Counts[] = {2, 2, 2, 4, 4, 4, 4, 1, 3, 8, 8, 16};
  return Rng.among(Counts);
}

Type *MutationContext::integerType() {
  SmallVector<Value *> Known = available([](const Value &V) {
    return V.getType()->isIntOrIntVectorTy() &&
           !V.getType()->isIntOrIntVectorTy(1);
  });
  return Known.empty() || Rng.oneIn(8)
             ? newIntegerType()
             : Rng.among(Known)->getType()->getScalarType();
}

Type *MutationContext::floatType() {
  SmallVector<Value *> Known =
      available([](const Value &V) { return V.getType()->isFPOrFPVectorTy(); });
  return Known.empty() || Rng.oneIn(8)
             ? newFloatType()
             : Rng.among(Known)->getType()->getScalarType();
}

Type *MutationContext::numberType() {
  SmallVector<Value *> Known =
      available([](const Value &V) { return isNumber(V.getType()); });
  if (!Known.empty() && !Rng.oneIn(5))
    return Rng.among(Known)->getType();
  Type *Scalar = Rng.oneIn(6) ? floatType() : integerType();
  return Rng.oneIn(10) ? FixedVectorType::get(Scalar, laneCount()) : Scalar;
}

} // namespace irwhy::fuzz
