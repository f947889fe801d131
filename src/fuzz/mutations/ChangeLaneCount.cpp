// Makes a function that works lane by lane do so on vectors of another length.

#include "fuzz/Retype.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::fuzz {

bool changeLaneCount(MutationContext &M, Instruction &) {
  auto ComparesPointers = [](const Instruction &I) {
    return isa<ICmpInst>(I) && !isNumber(I.getOperand(0)->getType());
  };
  if (M.F.size() != 1 || any_of(M.F.front(), ComparesPointers) ||
      any_of(M.F.front(),
             IsaPred<ShuffleVectorInst, ExtractElementInst, InsertElementInst,
                     GetElementPtrInst, MemIntrinsic, AssumeInst>))
    return false;
  unsigned Lanes = M.laneCount();
  return retype(M, [&](Type *Ty) {
    return FixedVectorType::get(Ty->getScalarType(), Lanes);
  });
}

} // namespace irwhy::fuzz
