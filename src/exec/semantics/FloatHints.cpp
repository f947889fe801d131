#include "exec/semantics/FloatHints.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::exec {

/// As LoopVectorizeHints::allowReordering() has it.
static bool endsReorderableLoop(const BasicBlock &Latch) {
  const MDNode *Hints =
      Latch.getTerminator()->getMetadata(LLVMContext::MD_loop);
  return Hints && any_of(Hints->operands(), [](const Metadata *Each) {
           const auto *Hint = dyn_cast_or_null<MDTuple>(Each);
           if (!Hint || Hint->getNumOperands() != 2)
             return false;
           const MDOperand &Name = Hint->getOperand(0);
           const auto *Amount =
               mdconst::dyn_extract_or_null<ConstantInt>(Hint->getOperand(1));
           return Name && Amount && !Amount->isZero() &&
                  (Name.equalsStr("llvm.loop.vectorize.enable") ||
                   (Name.equalsStr("llvm.loop.vectorize.width") &&
                    !Amount->isOne()));
         });
}

bool hasReorderableLoop(const Function &F) {
  return any_of(F, endsReorderableLoop);
}

static bool usesAnyOf(const Module &IR, ArrayRef<StringRef> Names) {
  return any_of(Names, [&](StringRef Name) {
    const Function *F = IR.getFunction(Name);
    return F && !F->use_empty();
  });
}

static bool keepsExceptions(const Instruction &I) {
  if (const auto *Constrained = dyn_cast<ConstrainedFPIntrinsic>(&I))
    return Constrained->getExceptionBehavior() == fp::ebStrict;
  if (const auto *Call = dyn_cast<CallBase>(&I); Call && Call->isStrictFP())
    return true;
  return !isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(I) &&
         !(isa<FPMathOperator>(I) &&
           !isa<PHINode, SelectInst, UnaryOperator>(I));
}

FloatHints::FloatHints(const Module &IR, Rules Semantics)
    : ChangesRounding(usesAnyOf(
          IR, {"fesetround", "fesetenv", "feupdateenv", "llvm.set.rounding"})),
      ReadsFlags(usesAnyOf(IR, {"fetestexcept", "fegetexceptflag"})),
      HasExactFlags(ReadsFlags && all_of(IR, [](const Function &F) {
                      return all_of(instructions(F), keepsExceptions);
                    })) {
  auto Asks = [&](const BasicBlock &Latch) {
    return Semantics.VectorizesEveryLoop || endsReorderableLoop(Latch);
  };
  for (const Function &F : IR) {
    if (none_of(F, Asks))
      continue;
    // Neither analysis changes the function.
    LoopInfo Loops{DominatorTree(const_cast<Function &>(F))};
    for (const BasicBlock &Latch : make_filter_range(F, Asks))
      for (const Loop *Each = Loops.getLoopFor(&Latch); Each;
           Each = Each->getParentLoop())
        if (Each->isLoopLatch(&Latch))
          for (const BasicBlock *Block : Each->blocks())
            addWithCallees(*Block);
  }
}

void FloatHints::addWithCallees(const BasicBlock &Block) {
  for (SmallVector<const BasicBlock *> Pending = {&Block}; !Pending.empty();) {
    const BasicBlock *Next = Pending.pop_back_val();
    if (!Reorderable.insert(Next).second)
      continue;
    for (const Instruction &I : *Next)
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const Function *Callee = Call->getCalledFunction())
          append_range(Pending, make_pointer_range(*Callee));
  }
}

static bool maySumOrMultiply(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->getIntrinsicID() == Intrinsic::fmuladd;
  return is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul,
                       Instruction::FDiv},
                      I.getOpcode());
}

std::string_view FloatHints::nondetIn(const Value &Op) const {
  const auto *I = dyn_cast<Instruction>(&Op);
  if (I && I->hasMetadata(LLVMContext::MD_fpmath))
    return "how a result is rounded under `!fpmath`";
  if (I && Reorderable.contains(I->getParent()) && maySumOrMultiply(*I))
    return "the order of a reduction in a loop that asks to be vectorized";
  return {};
}

} // namespace irwhy::exec
