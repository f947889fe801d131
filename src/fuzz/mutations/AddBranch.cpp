// Adds an `if`, an `if` with an `else`, a `switch` or an early return.

#include "fuzz/Operations.h"

using namespace llvm;

namespace irwhy::fuzz {

static void returnEarly(MutationContext &M, BasicBlock &Arm) {
  Type *Ty = M.F.getReturnType();
  M.insertBefore(Arm.back());
  M.Builder.CreateRet(Ty->isVoidTy()   ? nullptr
                      : M.Rng.oneIn(2) ? M.constant(Ty)
                                       : M.expression(Ty, M.Rng.below(2)));
  Arm.back().eraseFromParent();
}

/// Ends \p Head, whose branch to \p Join it replaces, in a choice among new
/// blocks that go on to \p Join.
static SmallVector<BasicBlock *>
createArms(MutationContext &M, BasicBlock *Head, BasicBlock *Join) {
  SmallVector<BasicBlock *> Arms;
  auto AddArm = [&] {
    Arms.push_back(BasicBlock::Create(M.F.getContext(), "", &M.F, Join));
    BranchInst::Create(Join, Arms.back());
    return Arms.back();
  };
  Instruction *Old = Head->getTerminator();
  M.insertBefore(*Old);
  if (M.Rng.oneIn(4)) {
    Type *Ty = M.integerType();
    SwitchInst *Switch =
        M.Builder.CreateSwitch(M.expression(Ty, M.Rng.below(2)), AddArm());
    // Cases that lie close together become tables and range checks.
    APInt Value = cast<ConstantInt>(M.constant(Ty))->getValue();
    for (unsigned Left = 1 + M.Rng.below(5); Left != 0; --Left) {
      ConstantInt *Case = M.Builder.getInt(Value += 1 + M.Rng.oneIn(4));
      if (Switch->findCaseValue(Case) == Switch->case_default())
        Switch->addCase(Case, M.Rng.oneIn(3) ? Arms.back() : AddArm());
    }
  } else {
    Value *Condition = M.expression(M.Builder.getInt1Ty(), M.Rng.below(3));
    BasicBlock *IfTrue = AddArm();
    BasicBlock *IfFalse = M.Rng.oneIn(2) ? AddArm() : Join;
    if (M.Rng.oneIn(2))
      std::swap(IfTrue, IfFalse);
    M.Builder.CreateCondBr(Condition, IfTrue, IfFalse);
  }
  Old->eraseFromParent();
  return Arms;
}

bool addBranch(MutationContext &M, Instruction &I) {
  M.insertBefore(I);
  Instruction &Next = *M.Builder.GetInsertPoint();
  Use *Operand = chooseOperand(Next, M.Rng, isReplaceable);
  Type *Ty = Operand ? Operand->get()->getType() : M.numberType();
  if (Operand && !isa<Constant>(*Operand))
    M.Preferred = *Operand;
  BasicBlock *Head = Next.getParent(), *Join = Head->splitBasicBlock(&Next);
  SmallVector<BasicBlock *> Arms = createArms(M, Head, Join);
  for (BasicBlock *Arm : Arms)
    if (M.Rng.oneIn(4))
      (M.Rng.oneIn(3) ? addCall : addStore)(M, Arm->back());
  if (M.Rng.oneIn(6) && pred_size(Join) > 1)
    returnEarly(M, *Arms.front());

  SmallVector<std::pair<Value *, BasicBlock *>> Incoming;
  // Arms that end alike are what hoisting and sinking look for.
  Instruction *Earlier = nullptr;
  for (BasicBlock *From : to_vector(predecessors(Join))) {
    M.insertBefore(From->back());
    Value *Result = Earlier && M.Rng.oneIn(3) ? createSibling(M, *Earlier)
                    : M.Rng.oneIn(3)          ? M.constant(Ty)
                    : From == Head ? M.variable(Ty)
                                   : M.expression(Ty, M.Rng.below(3));
    Incoming.emplace_back(Result, From);
    auto IsInArm = [&](Value *V) {
      return isa<Instruction>(V) && cast<Instruction>(V)->getParent() == From;
    };
    if (IsInArm(Result) && !isa<PHINode, AllocaInst>(Result) &&
        none_of(cast<User>(Result)->operand_values(), IsInArm))
      Earlier = cast<Instruction>(Result);
  }
  M.insertBefore(Next);
  PHINode *Phi = M.Builder.CreatePHI(Ty, Incoming.size());
  for (auto [Result, From] : Incoming)
    Phi->addIncoming(Result, From);
  if (Operand)
    *Operand = Phi;
  else
    M.observe(Phi);
  return true;
}

} // namespace irwhy::fuzz
