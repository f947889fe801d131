// What is known of the result of an instruction that is no call.

#include "check/AbstractInterpreter.h"
#include "check/Undef.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::check {

AbstractValue AbstractInterpreter::valueOf(const Value &V) {
  const auto *Fixed = dyn_cast<Constant>(&V);
  if (!Fixed)
    return Frames.back().Values.lookup(&V);
  if (!V.getType()->isPointerTy())
    return AbstractValue::number(const_cast<Constant *>(Fixed));
  if (auto Known = Constants.find(Fixed); Known != Constants.end())
    return Known->second;
  AbstractValue Computed = valueOfConstant(*Fixed);
  return Constants[Fixed] = Computed;
}

AbstractValue AbstractInterpreter::valueOfConstant(const Constant &C) {
  if (isa<ConstantPointerNull>(C) && C.getType()->getPointerAddressSpace() == 0)
    return AbstractValue::address(Null);
  if (const auto *Address = dyn_cast<GEPOperator>(&C))
    return offset(*Address);
  if (!isa<GlobalObject>(C))
    return {};
  Object Obj{Object::Kind::Global, &C};
  // Another definition may be larger, and a section is often read as an array.
  if (const auto *Global = dyn_cast<GlobalVariable>(&C);
      Global && Global->hasDefinitiveInitializer() && !Global->hasSection()) {
    Obj.Size = Layout.getTypeAllocSize(Global->getValueType());
    Obj.Alignment =
        Global->getAlign().value_or(Layout.getPreferredAlign(Global));
  }
  return AbstractValue::address(Globals.emplace_back(Obj));
}

AbstractValue AbstractInterpreter::offset(const GEPOperator &Address) {
  AbstractValue Result = valueOf(*Address.getPointerOperand());
  for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address);
       ++Step) {
    AbstractValue Index = valueOf(*Step.getOperand());
    if (Index.isPoison() || Index.isUninitialized())
      return Index;
    const APInt *Count = Index.integer();
    int64_t Bytes = 0;
    bool IsKnown = Count && Count->isSignedIntN(64) && Result.Offset &&
                   !Address.getSourceElementType()->isScalableTy();
    if (IsKnown && Step.isStruct())
      Bytes = Layout.getStructLayout(Step.getStructType())
                  ->getElementOffset(Count->getZExtValue());
    else if (IsKnown)
      IsKnown =
          !MulOverflow(Count->getSExtValue(),
                       int64_t(Step.getSequentialElementStride(Layout)), Bytes);
    // Within these bounds no sum overflows, nor wraps on a small target.
    if (IsKnown && isInt<31>(Bytes) && isInt<31>(*Result.Offset + Bytes))
      *Result.Offset += Bytes;
    else
      Result.Offset.reset();
  }
  if (!Result.Target)
    return Result.isUninitialized() || Result.isPoison() ? Result
                                                         : AbstractValue();
  Result.IsByBytes |= Address.getSourceElementType()->isIntegerTy(8) &&
                      Result.Offset.value_or(0) != 0;
  // Null and an offset may be how an integer is made a pointer.
  if (!Address.getType()->isPointerTy() ||
      (Result.pointsTo(Object::Kind::Null) && !Result.Offset)) {
    Mem.escape({Result.Target});
    return {};
  }
  return Result;
}

AbstractValue
AbstractInterpreter::compareAddresses(const Instruction &I,
                                      const AbstractValue &Left,
                                      const AbstractValue &Right) {
  const auto &Compare = cast<ICmpInst>(I);
  for (const AbstractValue *Each : {&Left, &Right})
    if (Each->MadeBy)
      return AbstractValue::poison(*Each->MadeBy);
  if (!Left.Offset || !Right.Offset)
    return {};
  if (Left.Target == Right.Target && *Left.Offset >= 0 && *Right.Offset >= 0)
    return AbstractValue::number(ConstantInt::getBool(
        I.getContext(),
        ICmpInst::compare(APInt(64, *Left.Offset), APInt(64, *Right.Offset),
                          Compare.getPredicate())));
  // As in a run, an allocation is taken to succeed.
  auto IsSurelyThere = [](const AbstractValue &Each) {
    const auto *Global = dyn_cast_or_null<GlobalValue>(Each.Target->Site);
    return Global ? !Global->hasExternalWeakLinkage()
                  : Each.pointsTo(Object::Kind::Stack) ||
                        Each.pointsTo(Object::Kind::Heap);
  };
  if (Compare.isEquality() && ((Left.isNull() && IsSurelyThere(Right)) ||
                               (Right.isNull() && IsSurelyThere(Left))))
    return AbstractValue::number(ConstantInt::getBool(
        I.getContext(), Compare.getPredicate() == ICmpInst::ICMP_NE));
  return {};
}

AbstractValue AbstractInterpreter::compute(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Alloca: {
    const auto &Local = cast<AllocaInst>(I);
    requireDefined(I, *Local.getArraySize(), "the size of the alloca");
    std::optional<uint64_t> Size;
    if (const APInt *Count = valueOf(*Local.getArraySize()).integer();
        Count && !Local.getAllocatedType()->isScalableTy())
      Size = SaturatingMultiply<uint64_t>(
          Count->getLimitedValue(),
          Layout.getTypeAllocSize(Local.getAllocatedType()));
    return allocate({Object::Kind::Stack, &I, Size, Local.getAlign()},
                    AbstractValue::uninitialized());
  }
  case Instruction::Load: {
    AbstractValue Loaded = load(I);
    notifyRules(&Rule::onResult, I, Loaded);
    if (I.hasMetadata(LLVMContext::MD_noundef))
      requireDefined(I, Loaded, "a load that is `!noundef`");
    return Loaded;
  }
  case Instruction::Store:
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    store(I);
    return {};
  case Instruction::Select: {
    AbstractValue Choice = valueOf(*I.getOperand(0));
    if (const APInt *Known = Choice.integer())
      return valueOf(*I.getOperand(Known->isOne() ? 1 : 2));
    AbstractValue First = valueOf(*I.getOperand(1)),
                  Second = valueOf(*I.getOperand(2));
    JoinPoint Either{First.local() || Second.local() ? I.getParent() : nullptr};
    AbstractValue Result = Either.join(First, Second);
    Mem.escape(Either.Escaped);
    if (Choice.isUninitialized() && First.integer() && Second.integer()) {
      Choice.Mask = (*First.integer() ^ *Second.integer()).getRawData()[0];
      Choice.IsRestZero =
          First.integer()->isZero() || Second.integer()->isZero();
      return Choice.Mask ? Choice : Result;
    }
    return Choice.isPoison() ? Choice : Result;
  }
  case Instruction::ExtractValue:
    // The load has told what it gave each member.
    if (isa<LoadInst>(I.getOperand(0)))
      return valueOf(I);
    break;
  default:
    break;
  }

  if (I.isIntDivRem())
    requireDefined(I, *I.getOperand(1), "the divisor");
  AbstractValue Result;
  SmallVector<AbstractValue, 2> Operands;
  SmallVector<Constant *, 2> Numbers;
  if (const auto *Address = dyn_cast<GEPOperator>(&I))
    Result = offset(*Address);
  else
    for (const Value *Operand : I.operand_values())
      Numbers.push_back(Operands.emplace_back(valueOf(*Operand)).Number);
  for (auto [Index, Each] : enumerate(Operands)) {
    if (Each.Target && !isa<ICmpInst>(I))
      Mem.escape({Each.Target});
    if (Each.local() && isa<InsertValueInst>(I))
      Result = {.What = AbstractValue::Kind::MaybeLocal,
                .Local = Each.local(),
                .JoinBlock = I.getParent()};
    if (Each.isPoison() && propagatesPoison(I.getOperandUse(Index)))
      return Each;
    if (Each.isUninitialized() && Result.isUnknown())
      Result =
          spreadUndef(I, Index, Each,
                      Operands[Index == 0 && Operands.size() > 1].integer());
  }
  if (isa<ICmpInst>(I) && Operands[0].Target && Operands[1].Target)
    Result = compareAddresses(I, Operands[0], Operands[1]);
  else if (!Numbers.empty() && !is_contained(Numbers, nullptr))
    Result =
        AbstractValue::number(ConstantFoldInstOperands(&I, Numbers, Layout));
  if (isa<IntToPtrInst>(I) && Numbers[0] &&
      I.getType()->getPointerAddressSpace() == 0)
    if (std::optional<int64_t> Small = Operands[0].integer()->trySExtValue();
        Small && isUInt<8>(*Small))
      Result = AbstractValue::address(Null, *Small);
  notifyRules(&Rule::onResult, I, Result);
  return Result;
}

AbstractValue AbstractInterpreter::poison(const AbstractValue &Given,
                                          const exec::Origin &MadeBy) {
  // The address is no longer followed, so neither is its object.
  if (Given.Target)
    Mem.escape({Given.Target});
  return AbstractValue::poison(record(MadeBy));
}

void AbstractInterpreter::requireDefined(const Instruction &By,
                                         const AbstractValue &Used,
                                         const Twine &Role, bool IsUndefined) {
  if (Used.isUninitialized() || Used.isPoison())
    notifyRules(&Rule::onBadUse, BadUse{By, Used, Role.str(), IsUndefined});
}

void AbstractInterpreter::escapeValue(const Instruction &By,
                                      const AbstractValue &Given) {
  requireDefined(By, Given,
                 isa<CallBase>(By) ? "an argument of the call"
                                   : "memory outside the function",
                 /*IsUndefined=*/false);
  if (Given.Target)
    Mem.escape({Given.Target});
}

void AbstractInterpreter::reportOrigin(const BadUse &Use, Certainty How) {
  const exec::Origin &MadeBy = *Use.Used.MadeBy;
  report(MadeBy.Kind, *cast<Instruction>(MadeBy.At), How,
         [this, &MadeBy, &By = Use.By, Role = Use.Role,
          IsUndefined = Use.IsUndefined,
          JoinedAt = Use.Used.JoinBlock](Finding &Problem) {
           Problem = exec::describeOrigin(MadeBy, Program,
                                          exec::FoundBy::StaticCheck);
           if (JoinedAt) {
             Problem.Message += ", on some paths";
             Problem.Label = "this may yield undef";
             Location Start = Program.locate(JoinedAt->front());
             if (&JoinedAt->front() != MadeBy.At)
               Problem.Notes.push_back(
                   {"those paths join the others " + Start.inWords(), Start});
           }
           Location Where = Program.locate(By);
           Problem.Notes.push_back(
               {(MadeBy.Kind == Code::UninitializedLoad ? "undef" : "poison") +
                    (" reaches " + Role) + " " + Where.inWords() +
                    (IsUndefined ? ", which is undefined behaviour" : ""),
                Where});
         });
}

} // namespace irwhy::check
