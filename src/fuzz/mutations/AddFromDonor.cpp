// Copies a tree of instructions from another function, onto values of this one.

#include "fuzz/Operations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::fuzz {

static bool canBeCopied(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  return I && (isa<CmpInst, CastInst, SelectInst, FreezeInst, BinaryOperator,
                   ShuffleVectorInst, InsertElementInst, ExtractElementInst,
                   GetElementPtrInst>(I) ||
               findOperation(*I));
}

static Value *copy(MutationContext &M, Value &Old, unsigned Depth,
                   DenseMap<Value *, Value *> &Copies) {
  if (isa<ConstantData, ConstantVector>(Old) && isNumber(Old.getType()))
    return &Old;
  if (Value *Known = Copies.lookup(&Old))
    return Known;
  if (Depth == 0 || !canBeCopied(Old)) {
    Value *Leaf = M.Rng.oneIn(2) ? M.newArgument(Old.getType()) : nullptr;
    return Copies[&Old] = Leaf ? Leaf : M.variable(Old.getType());
  }
  Instruction *New = cast<Instruction>(Old).clone();
  for (Use &Operand : New->operands())
    if (auto *Callee = dyn_cast<Function>(Operand);
        Callee && Callee->isIntrinsic())
      Operand = M.F.getParent()
                    ->getOrInsertFunction(Callee->getName(),
                                          Callee->getFunctionType())
                    .getCallee();
    else
      Operand = copy(M, *Operand, Depth - 1, Copies);
  return Copies[&Old] = M.Builder.Insert(New);
}

bool addFromDonor(MutationContext &M, Instruction &I) {
  if (!M.Options.Donor)
    return false;
  SmallVector<Instruction *> Roots;
  for (Instruction &Each : instructions(*M.Options.Donor))
    if (canBeCopied(Each) && isNumber(Each.getType()))
      Roots.push_back(&Each);
  if (Roots.empty())
    return false;
  M.insertAfter(I);
  if (!I.isTerminator())
    M.Preferred = &I;
  DenseMap<Value *, Value *> Copies;
  Instruction &Root = *M.Rng.among(Roots);
  M.observe(copy(M, Root, 2 + M.Rng.below(3), Copies));
  return true;
}

} // namespace irwhy::fuzz
