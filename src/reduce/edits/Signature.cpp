#include "reduce/edits/Utils.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::reduce {

Value *Signature::addArgument(const Value &Like, const Values &Known) {
  AddedValues.push_back(Known.lookup(&Like));
  return Added
      .emplace_back(std::make_unique<Argument>(Like.getType(), Like.getName()))
      .get();
}

AttributeList Signature::attributesLeft(AttributeList Old) const {
  bool KeepsResult = Result == F.getReturnType();
  SmallVector<AttributeSet> OfArguments;
  for (const Argument &Each : F.args()) {
    AttributeSet Own = Old.getParamAttrs(Each.getArgNo());
    if (!Dropped.contains(&Each))
      OfArguments.push_back(
          KeepsResult
              ? Own
              : Own.removeAttribute(F.getContext(), Attribute::Returned));
  }
  return AttributeList::get(F.getContext(), Old.getFnAttrs(),
                            KeepsResult ? Old.getRetAttrs() : AttributeSet(),
                            OfArguments);
}

void Signature::redirectCalls(Function &New) const {
  for (User *Each : to_vector(F.users())) {
    auto *Call = dyn_cast<CallInst>(Each);
    if (!Call || Call->getCalledFunction() != &F ||
        is_contained(Call->args(), &F))
      continue;
    SmallVector<Value *> Arguments;
    for (const Argument &Old : F.args())
      if (!Dropped.contains(&Old))
        Arguments.push_back(Call->getArgOperand(Old.getArgNo()));
    for (const std::unique_ptr<Argument> &More : Added)
      Arguments.push_back(zeroOf(More->getType()));
    append_range(Arguments, drop_begin(Call->args(), F.arg_size()));
    CallInst *Again =
        CallInst::Create(&New, Arguments, "", Call->getIterator());
    Again->setCallingConv(Call->getCallingConv());
    Again->setAttributes(attributesLeft(Call->getAttributes()));
    Again->copyMetadata(*Call);
    bool KeepsResult = Result == F.getReturnType();
    if (KeepsResult)
      Again->takeName(Call);
    replace(*Call, KeepsResult ? Again : nullptr);
  }
  F.replaceAllUsesWith(&New);
}

Function &Signature::commit() {
  if (Dropped.empty() && Added.empty() && Result == F.getReturnType())
    return F;
  D.moveArguments(
      F, [&](unsigned Index) { return !Dropped.contains(F.getArg(Index)); },
      AddedValues);
  SmallVector<Argument *> Kept;
  for (Argument &Each : F.args()) {
    if (Dropped.contains(&Each))
      Each.replaceAllUsesWith(zeroOf(Each.getType()));
    else
      Kept.push_back(&Each);
  }
  for (const std::unique_ptr<Argument> &Each : Added)
    Kept.push_back(Each.get());
  auto Types = map_to_vector(Kept, std::mem_fn(&Argument::getType));
  Function *New =
      Function::Create(FunctionType::get(Result, Types, F.isVarArg()),
                       F.getLinkage(), F.getAddressSpace());
  D.M.getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->setAttributes(attributesLeft(F.getAttributes()));
  New->copyMetadata(&F, 0);
  New->takeName(&F);
  New->splice(New->begin(), &F);
  for (auto [Old, Now] : zip_equal(Kept, New->args())) {
    Old->replaceAllUsesWith(&Now);
    Now.setName(Old->getName());
  }
  for (BasicBlock &Block : *New)
    if (const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      if (const Value *Given = Return->getReturnValue();
          Given ? Given->getType() != Result : !Result->isVoidTy())
        endWith(Block, nullptr);
  redirectCalls(*New);
  F.eraseFromParent();
  return *New;
}

} // namespace irwhy::reduce
