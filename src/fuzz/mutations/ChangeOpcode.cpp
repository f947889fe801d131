// Puts another operation, predicate or cast on the same operands.

#include "fuzz/Operations.h"

using namespace llvm;

namespace irwhy::fuzz {

static Value *otherOperation(MutationContext &M, Instruction &I) {
  if (isa<CastInst>(I) && isNumber(I.getType()) &&
      isNumber(I.getOperand(0)->getType()))
    return createCast(M, I.getOperand(0), I.getType());
  const Operation *Old = findOperation(I);
  if (!Old)
    return nullptr;
  // Its neighbours in the table are the most like it.
  ArrayRef<Operation> All = operationsOn(I.getType());
  if (constexpr ptrdiff_t Near = 6; M.Rng.oneIn(2))
    All = All.drop_front(std::max<ptrdiff_t>(Old - All.data() - Near, 0))
              .take_front(2 * Near);
  const Operation &New = M.Rng.among(All);
  SmallVector<Value *> Operands(I.op_begin(),
                                I.op_begin() + std::min(Old->Arity, New.Arity));
  while (Operands.size() != New.Arity)
    Operands.push_back(M.variable(I.getType()));
  return New.create(M, Operands);
}

bool changeOpcode(MutationContext &M, Instruction &I) {
  if (auto *Compare = dyn_cast<CmpInst>(&I)) {
    Compare->setPredicate(choosePredicate(I.getOperand(0)->getType(), M.Rng));
    return true;
  }
  M.insertBefore(I);
  Value *New = otherOperation(M, I);
  if (!New || is_contained(I.operands(), New))
    return false;
  if (M.Rng.oneIn(2))
    cast<Instruction>(New)->copyIRFlags(&I);
  I.replaceAllUsesWith(New);
  M.insertAfter(I);
  if (M.Preferred == &I)
    M.Preferred = New;
  I.eraseFromParent();
  return true;
}

} // namespace irwhy::fuzz
