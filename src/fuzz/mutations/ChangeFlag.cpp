// Sets or clears one flag that makes poison, or one fast-math flag.

#include "fuzz/MutationContext.h"

using namespace llvm;

namespace irwhy::fuzz {

/// Not those that allow another rounding, with which any result may be right.
static void changeFastMath(Instruction &I, Random &Rng) {
  switch (Rng.below(5)) {
  case 0:
  case 1:
    return I.setHasNoNaNs(!I.hasNoNaNs());
  case 2:
  case 3:
    return I.setHasNoInfs(!I.hasNoInfs());
  default:
    return I.setHasNoSignedZeros(!I.hasNoSignedZeros());
  }
}

bool changeFlag(MutationContext &M, Instruction &I) {
  if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
    if (M.Rng.oneIn(2))
      I.setHasNoSignedWrap(!I.hasNoSignedWrap());
    else
      I.setHasNoUnsignedWrap(!I.hasNoUnsignedWrap());
  } else if (isa<PossiblyExactOperator>(I)) {
    I.setIsExact(!I.isExact());
  } else if (isa<PossiblyNonNegInst>(I)) {
    I.setNonNeg(!I.hasNonNeg());
  } else if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I)) {
    Or->setIsDisjoint(!Or->isDisjoint());
  } else if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
    Compare->setSameSign(!Compare->hasSameSign());
  } else if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    using Flags = GEPNoWrapFlags;
    const Flags All[] = {Flags::none(), Flags::inBounds(),
                         Flags::noUnsignedWrap(), Flags::noUnsignedSignedWrap(),
                         Flags::all()};
    GEP->setNoWrapFlags(M.Rng.among(All));
  } else if (isa<FPMathOperator>(I)) {
    changeFastMath(I, M.Rng);
  } else {
    return false;
  }
  return true;
}

} // namespace irwhy::fuzz
