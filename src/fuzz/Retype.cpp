// Values change their type in place, so the IR is invalid until all have.

#include "fuzz/Retype.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::fuzz {

static APInt resize(const APInt &Number, unsigned Width) {
  unsigned Old = Number.getBitWidth();
  if (Old > 2 && Number.isMinSignedValue())
    return APInt::getSignedMinValue(Width);
  if (Old > 2 && Number.isMaxSignedValue())
    return APInt::getSignedMaxValue(Width);
  if (Old > 4 && Number == Old - 1)
    return {Width, Width - 1};
  return Number.sextOrTrunc(Width);
}

static Constant *convert(Constant *Old, Type *To) {
  if (auto *Vector = dyn_cast<FixedVectorType>(To)) {
    auto *From = dyn_cast<FixedVectorType>(Old->getType());
    SmallVector<Constant *> Lanes;
    for (unsigned Lane : seq(Vector->getNumElements()))
      Lanes.push_back(convert(
          From ? Old->getAggregateElement(Lane % From->getNumElements()) : Old,
          Vector->getElementType()));
    return ConstantVector::get(Lanes);
  }
  if (Old && Old->getType()->isVectorTy())
    Old = Old->getAggregateElement(0U);
  if (auto *Whole = dyn_cast_or_null<ConstantInt>(Old))
    return ConstantInt::get(
        To, resize(Whole->getValue(), To->getIntegerBitWidth()));
  auto *Real = dyn_cast_or_null<ConstantFP>(Old);
  if (!Real)
    return PoisonValue::get(To);
  APFloat Number = Real->getValue();
  bool IsInexact = false;
  Number.convert(To->getFltSemantics(), APFloat::rmNearestTiesToEven,
                 &IsInexact);
  return ConstantFP::get(To, Number);
}

/// Returns whether there is a callee for its new types.
static bool redeclare(CallBase &Call) {
  SmallVector<Type *> Types;
  for (const Value *Argument : Call.args())
    Types.push_back(Argument->getType());
  FunctionType *New = FunctionType::get(Call.getType(), Types, false);
  Function *Old = Call.getCalledFunction();
  if (New == Call.getFunctionType() || Call.getFunctionType()->isVarArg())
    return true;
  if (!Old || !Old->isDeclaration())
    return false;
  SmallVector<Type *> Overloads;
  Intrinsic::ID ID = Old->getIntrinsicID();
  if (ID && !Intrinsic::getIntrinsicSignature(ID, New, Overloads))
    return false;
  Function *Callee =
      ID ? Intrinsic::getOrInsertDeclaration(Call.getModule(), ID, Overloads)
         : Function::Create(New, GlobalValue::ExternalLinkage, "callee.0",
                            Call.getModule());
  for (auto Kind :
       {Attribute::Memory, Attribute::NoUnwind, Attribute::WillReturn})
    if (!ID && Old->hasFnAttribute(Kind))
      Callee->addFnAttr(Old->getFnAttribute(Kind));
  Call.setCalledFunction(Callee);
  Call.setAttributes({});
  return true;
}

/// A truncation may have become an extension, or nothing.
static void recast(CastInst &Cast) {
  Value *From = Cast.getOperand(0);
  Type *To = Cast.getType();
  if (CastInst::castIsValid(Cast.getOpcode(), From, To))
    return;
  if (From->getType() != To) {
    if (!isNumber(From->getType()) || !isNumber(To) ||
        From->getType()->getWithNewType(To->getScalarType()) != To)
      return;
    From = CastInst::Create(CastInst::getCastOpcode(From, true, To, true), From,
                            To, "", Cast.getIterator());
  }
  Cast.replaceAllUsesWith(From);
  Cast.eraseFromParent();
}

static bool mustStay(const Use &Operand) {
  const User *By = Operand.getUser();
  return !isReplaceable(Operand) || isa<MemIntrinsic, GetElementPtrInst>(By) ||
         (isa<ExtractElementInst, InsertElementInst>(By) &&
          Operand.getOperandNo() + 1 == By->getNumOperands());
}

bool retype(MutationContext &M, function_ref<Type *(Type *)> Map) {
  auto Mapped = [&](Type *Ty) { return isNumber(Ty) ? Map(Ty) : Ty; };
  // The result of an `llvm.*.with.overflow` is the one struct that is mapped.
  auto MappedResult = [&](Instruction &I) -> Type * {
    if (!isa<WithOverflowInst>(I))
      return Mapped(I.getType());
    return StructType::get(Mapped(I.getType()->getStructElementType(0)),
                           Mapped(I.getType()->getStructElementType(1)));
  };
  if (!M.F.use_empty() || any_of(instructions(M.F), IsaPred<SwitchInst>))
    return false;

  for (Argument &Old : M.F.args())
    if (Type *To = Mapped(Old.getType()); To != Old.getType()) {
      Value *New = M.newArgument(To);
      for (Use &Each : make_early_inc_range(Old.uses()))
        Each = New;
    }
  for (Instruction &I : instructions(M.F)) {
    for (Use &Operand : I.operands())
      if (auto *Old = dyn_cast<Constant>(Operand);
          Old && Mapped(Old->getType()) != Old->getType() && !mustStay(Operand))
        Operand = convert(Old, Mapped(Old->getType()));
    if (auto *Slot = dyn_cast<AllocaInst>(&I))
      Slot->setAllocatedType(Mapped(Slot->getAllocatedType()));
    if (Type *To = MappedResult(I); To != I.getType()) {
      I.mutateType(To);
      I.dropUnknownNonDebugMetadata();
    }
  }
  // A call that has no callee any more is made to fail the verifier.
  for (Instruction &I : make_early_inc_range(instructions(M.F))) {
    if (auto *Cast = dyn_cast<CastInst>(&I))
      recast(*Cast);
    else if (auto *Call = dyn_cast<CallBase>(&I); Call && !redeclare(*Call))
      Call->setCalledOperand(PoisonValue::get(M.Builder.getInt1Ty()));
  }
  return true;
}

} // namespace irwhy::fuzz
