#include "fuzz/MutationContext.h"
#include "ir/Print.h"
#include "support/Text.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy::fuzz {

bool isNumber(const Type *Ty) {
  return (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy()) &&
         !Ty->isScalableTy();
}

bool isReplaceable(const Use &Operand) {
  const auto *User = cast<Instruction>(Operand.getUser());
  const auto *Call = dyn_cast<CallBase>(User);
  return (isNumber(Operand->getType()) || Operand->getType()->isPointerTy()) &&
         !isa<AllocaInst>(User) && !User->isEHPad() &&
         (!Call || Call->isArgOperand(&Operand)) &&
         // LLVM would ask a new argument for the function that it lacks.
         (isa<Argument>(Operand) ||
          canReplaceOperandWithVariable(User, Operand.getOperandNo()));
}

Use *chooseOperand(Instruction &I, Random &Rng,
                   function_ref<bool(const Use &)> Wanted) {
  auto All =
      to_vector(make_pointer_range(make_filter_range(I.operands(), Wanted)));
  return All.empty() ? nullptr : Rng.among(All);
}

void MutationContext::insertBefore(Instruction &I) {
  Builder.SetInsertPoint(isa<PHINode>(I) || I.isEHPad()
                             ? I.getParent()->getFirstInsertionPt()
                             : I.getIterator());
}

void MutationContext::insertAfter(Instruction &I) {
  insertBefore(I.isTerminator() ? I : *I.getNextNode());
}

SmallVector<Value *>
MutationContext::available(function_ref<bool(const Value &)> Wanted) {
  SmallVector<Value *> Found;
  auto Add = [&](Value &V) {
    if (!V.getType()->isVoidTy() && Wanted(V))
      Found.push_back(&V);
  };
  BasicBlock *Block = Builder.GetInsertBlock();
  for_each(reverse(make_range(Block->begin(), Builder.GetInsertPoint())), Add);
  if (!Block->isEntryBlock()) {
    DominatorTree Tree(F);
    for (DomTreeNode *Node = Tree[Block]; Node && (Node = Node->getIDom());)
      for_each(drop_begin(reverse(*Node->getBlock())), Add);
  }
  for_each(F.args(), Add);
  for_each(make_pointee_range(NewArguments), Add);
  return Found;
}

Value *MutationContext::newArgument(Type *Ty) {
  return F.use_empty() ? NewArguments.emplace_back(new Argument(Ty)) : nullptr;
}

/// Most folds need one value in two places, so there are few to choose from.
Value *MutationContext::variable(Type *Ty) {
  if (Preferred && Preferred->getType() == Ty &&
      !Rng.oneIn(Preferred->use_empty() ? 8 : 2))
    return Preferred;
  SmallVector<Value *> All =
      available([&](const Value &V) { return V.getType() == Ty; });
  ArrayRef Arguments =
      ArrayRef(All).take_back(count_if(All, IsaPred<Argument>));
  if (All.empty() || Rng.oneIn(2 + (Arguments.size() * Arguments.size() / 2) +
                               (Arguments.size() / 2)))
    if (Value *New = newArgument(Ty))
      return New;
  if (All.empty())
    return constant(Ty);
  if (!Arguments.empty() && !Rng.oneIn(3))
    return Rng.among(Arguments);
  return All[std::min(Rng.below(All.size()), Rng.below(All.size()))];
}

void MutationContext::passToCall(Value *V) {
  AttrBuilder Attributes(F.getContext());
  Attributes.addAttribute(Attribute::NoUnwind)
      .addAttribute(Attribute::WillReturn)
      .addMemoryAttr(MemoryEffects::inaccessibleMemOnly());
  Builder.CreateCall(
      F.getParent()->getOrInsertFunction(
          "use_" + safeFileName(typeName(*V->getType())),
          AttributeList::get(F.getContext(), AttributeList::FunctionIndex,
                             Attributes),
          Builder.getVoidTy(), V->getType()),
      V);
}

void MutationContext::observe(Value *V) {
  BasicBlock *Block = Builder.GetInsertBlock();
  auto IsReturn = [](const BasicBlock &Each) {
    return isa<ReturnInst>(Each.back());
  };
  if (Instruction &Last = Block->back();
      IsReturn(*Block) && Last.getNumOperands() == 0 && F.use_empty() &&
      count_if(F, IsReturn) == 1) {
    Instruction *Return =
        ReturnInst::Create(F.getContext(), V, Last.getIterator());
    if (Builder.GetInsertPoint() == Last.getIterator())
      Builder.SetInsertPoint(Return);
    Last.eraseFromParent();
    return;
  }

  SmallVector<Use *> Later;
  for (Instruction &I : make_range(Builder.GetInsertPoint(), Block->end()))
    for (Use &Operand : I.operands())
      if (Operand->getType() == V->getType() && Operand != V &&
          isReplaceable(Operand))
        Later.push_back(&Operand);
  if (Later.empty() || Rng.oneIn(4))
    return passToCall(V);
  Use &Operand = *Rng.among(Later);
  // What the operand was computed from stays in use.
  if (isa<Instruction>(Operand) && isNumber(V->getType())) {
    IRBuilderBase::InsertPointGuard Guard(Builder);
    insertBefore(*cast<Instruction>(Operand.getUser()));
    V = V->getType()->isFPOrFPVectorTy() ? Builder.CreateFAdd(Operand, V)
        : Rng.oneIn(2)                   ? Builder.CreateXor(Operand, V)
                                         : Builder.CreateSub(Operand, V);
  }
  Operand = V;
}

Function &MutationContext::finish() {
  if (!F.use_empty())
    return F;
  Type *Result = F.getReturnType();
  for (const BasicBlock &Block : F)
    if (const auto *Return = dyn_cast<ReturnInst>(&Block.back());
        Return && Return->getReturnValue())
      Result = Return->getReturnValue()->getType();

  SmallVector<Argument *> Kept;
  SmallVector<Type *> Types;
  SmallVector<AttributeSet> OfArguments;
  AttributeList Attributes = F.getAttributes();
  for (Argument *Each : concat<Argument *>(
           to_vector(make_pointer_range(F.args())), NewArguments)) {
    if (Each->use_empty())
      continue;
    Kept.push_back(Each);
    Types.push_back(Each->getType());
    OfArguments.push_back(Each->getParent()
                              ? Attributes.getParamAttrs(Each->getArgNo())
                              : AttributeSet());
  }
  Function *New = &F;
  if (!NewArguments.empty() || Kept.size() != F.arg_size() ||
      Result != F.getReturnType()) {
    New = Function::Create(FunctionType::get(Result, Types, F.isVarArg()),
                           F.getLinkage(), "", F.getParent());
    New->copyAttributesFrom(&F);
    New->setAttributes(AttributeList::get(
        F.getContext(), Attributes.getFnAttrs(),
        Result == F.getReturnType() ? Attributes.getRetAttrs() : AttributeSet(),
        OfArguments));
    New->splice(New->end(), &F);
    New->takeName(&F);
    for (auto [From, To] : zip_equal(Kept, New->args())) {
      From->replaceAllUsesWith(&To);
      To.takeName(From);
    }
    F.eraseFromParent();
  }
  for_each(NewArguments, std::mem_fn(&Value::deleteValue));
  return *New;
}

} // namespace irwhy::fuzz
