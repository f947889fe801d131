// Simpler operands.

#include "reduce/edits/Utils.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy::reduce {

static std::vector<Use *> chooseOperands(DeltaContext &D, Function &F,
                                         function_ref<bool(Value &)> IsPlace) {
  std::vector<Use *> Taken;
  for (Instruction &I : instructions(F))
    append_range(Taken, D.choose(I.operands(), [&](Use &Each) {
      const auto *Call = dyn_cast<CallBase>(&I);
      return canBePassed(*Each) && IsPlace(*Each) &&
             !(Call && Call->isCallee(&Each) && isa<Function>(Each)) &&
             canReplaceOperandWithVariable(&I, Each.getOperandNo());
    }));
  return Taken;
}

/// A phi must have one value for all its edges from one block.
static void set(Use &Operand, Value *New) {
  if (auto *Phi = dyn_cast<PHINode>(Operand.getUser()))
    Phi->setIncomingValueForBlock(Phi->getIncomingBlock(Operand), New);
  else
    Operand = New;
}

/// Each becomes the constant that it was.
void fixOperands(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  auto IsPlace = [&](const Value &Each) {
    return !isa<ConstantData>(Each) && Seen.hasConstantFor(Each);
  };
  for (Function &F : D.M)
    for (Use *Each : chooseOperands(D, F, IsPlace))
      set(*Each, Seen.constantFor(**Each));
}

/// Each becomes an argument: a new one, or else the first of its type.
void passOperands(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  for (Function &F : make_early_inc_range(D.M)) {
    auto FirstLike = [&](const Value &Like) -> Value * {
      auto *Found = find_if(F.args(), [&](const Argument &Each) {
        return Each.getType() == Like.getType();
      });
      return Found != F.arg_end() && Found != &Like ? Found : nullptr;
    };
    std::vector<Use *> ToNew = chooseOperands(D, F, [&](const Value &Old) {
      return D.mayAddArguments(F) && !isa<ConstantData, Argument>(Old);
    });
    for (Use *Each : chooseOperands(D, F, [&](const Value &Old) {
           return !isa<ConstantData>(Old) && FirstLike(Old);
         }))
      if (Value *First = FirstLike(**Each))
        set(*Each, First);
    Signature NewSignature(D, F);
    DenseMap<Value *, Value *> Passed;
    for (Use *Each : ToNew) {
      if (isa<Argument>(*Each))
        continue;
      Value *&New = Passed[*Each];
      if (!New)
        New = NewSignature.addArgument(**Each, Seen.Known);
      set(*Each, New);
    }
    NewSignature.commit();
  }
}

/// Those that read better than \p Old, the best last.
static SmallVector<Constant *> simplerThan(Constant &Old) {
  Type *Ty = Old.getType();
  SmallVector<Constant *> All;
  if (Old.isNullValue() || isa<GlobalValue>(Old))
    return All;
  if (const auto *Number = dyn_cast<ConstantInt>(&Old);
      Number && Number->getValue().abs().ugt(3))
    All.push_back(ConstantInt::get(
        Ty,
        Number->getValue().ashr(Number->getValue().getSignificantBits() / 2)));
  if (Constant *First =
          Ty->isVectorTy() ? Old.getAggregateElement(0U) : nullptr;
      First && !Old.getSplatValue())
    All.push_back(ConstantVector::getSplat(
        cast<VectorType>(Ty)->getElementCount(), First));
  if (auto *Base = dyn_cast<GlobalValue>(Old.stripInBoundsConstantOffsets());
      Base && Base->getType() == Ty)
    All.push_back(Base);
  if (Ty->isIntOrIntVectorTy() && !Old.isOneValue())
    All.push_back(ConstantInt::get(Ty, 1));
  if (Ty->isFPOrFPVectorTy() && &Old != ConstantFP::get(Ty, 1))
    All.push_back(ConstantFP::get(Ty, 1));
  All.push_back(zeroOf(Ty));
  return All;
}

/// A smaller object would be a second mistake beside the one that is kept.
static bool isSizeOfObject(const Constant &Operand, const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return isa<AllocaInst>(I)
             ? Operand.isOneValue()
             : Call && Call->getCalledOperand()->getName().ends_with("alloc");
}

void simplifyConstants(DeltaContext &D) {
  MapVector<Use *, Constant *> Taken;
  // The same choice for all comes in one run, since each can take only one.
  for (size_t Rank : {2, 1, 0})
    for (Function &F : D.M)
      for (Instruction &I : instructions(F))
        for (Use &Each : I.operands())
          if (auto *Old = dyn_cast<Constant>(Each);
              Old && !isSizeOfObject(*Old, I))
            if (auto All = simplerThan(*Old);
                Rank < All.size() && D.shouldApply())
              Taken[&Each] = All[All.size() - 1 - Rank];
  for (auto [Operand, New] : Taken)
    set(*Operand, New);
}

} // namespace irwhy::reduce
