// What a call does: as LLVM or libc defines it, by a walk through its callee,
// or else anything that its attributes allow.

#include "check/AbstractInterpreter.h"
#include "exec/libc/Library.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::check {

/// How many variable arguments the format of \p Call may ask for. Zero if it is
/// not known.
static size_t countFormatted(const CallBase &Call) {
  StringRef Format;
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  if (Fixed == 0 ||
      !getConstantStringInfo(Call.getArgOperand(Fixed - 1), Format))
    return 0;
  return Format.count('%') - (2 * Format.count("%%")) + Format.count('*');
}

/// As in a run, libc needs no argument that it ignores. Nor does it need a
/// float that it computes with, or the byte that memset stores.
static bool libcNeeds(const CallBase &Call, const Function *Callee,
                      unsigned Index) {
  if (!Callee || !Callee->isDeclaration() ||
      !exec::libc::hasModel(Callee->getName()))
    return false;
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  if (exec::libc::isVariadic(Callee->getName()))
    return Index < Fixed + countFormatted(Call);
  return Index < Fixed && Callee->getName() != "memset" &&
         !Call.getArgOperand(Index)->getType()->isFloatingPointTy();
}

SmallVector<AbstractValue>
AbstractInterpreter::passOperands(const CallBase &Call,
                                  const Function *Callee) {
  SmallVector<AbstractValue> Operands;
  for (const Use &Each : Call.data_ops()) {
    AbstractValue &Given = Operands.emplace_back(valueOf(*Each));
    if (!Call.isArgOperand(&Each))
      continue;
    notifyRules(&Rule::onPass, Each, Callee, Given);
    if (!Given.isUninitialized() && !Given.isPoison())
      continue;
    if (Call.isPassingUndefUB(Each.getOperandNo()))
      requireDefined(Call, Given, "an argument that is `noundef`");
    else if (libcNeeds(Call, Callee, Each.getOperandNo()))
      requireDefined(Call, Given, "an argument of " + Callee->getName());
  }
  return Operands;
}

std::optional<AbstractValue> AbstractInterpreter::call(const CallBase &Call) {
  requireDefined(Call, *Call.getCalledOperand(), "the callee");
  AbstractValue Target = valueOf(*Call.getCalledOperand());
  const auto *Callee = Target.Target && Target.Offset == 0
                           ? dyn_cast_or_null<Function>(Target.Target->Site)
                           : nullptr;
  notifyRules(&Rule::onCall, Call, Callee);
  SmallVector<AbstractValue> Operands = passOperands(Call, Callee);

  if (Callee && Callee->isDeclaration())
    if (std::optional<AbstractValue> Result = callKnown(Call, *Callee))
      return Result;
  if (Callee && isWorthEntering(Call, *Callee)) {
    std::optional<AbstractValue> Result =
        enter(Call, *Callee, ArrayRef(Operands).take_front(Call.arg_size()));
    if (Result && Call.getAttributes().hasRetAttr(Attribute::NoUndef))
      requireDefined(Call, *Result, "a result that is `noundef`");
    return Result;
  }
  AbstractValue Result = callUnknown(Call, Callee, Operands);
  // What follows is taken to be reached, or a handler would never be.
  if (Call.doesNotReturn() && !isa<InvokeInst>(Call)) {
    ++Frames.back().OtherPaths;
    return std::nullopt;
  }
  return Result;
}

/// Returns nothing if \p Callee is not one of these.
std::optional<AbstractValue>
AbstractInterpreter::callKnown(const CallBase &Call, const Function &Callee) {
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&Call)) {
    fillOrCopy(*Bulk);
    return AbstractValue();
  }
  if (Call.arg_empty())
    return std::nullopt;
  AbstractValue First = valueOf(*Call.getArgOperand(0));
  switch (Callee.getIntrinsicID()) {
  case Intrinsic::lifetime_start:
    if (First.pointsTo(Object::Kind::Stack)) {
      ObjectState &State = Mem.change(*First.Target);
      State = {Contents(State.HasEscaped ? AbstractValue()
                                         : AbstractValue::uninitialized()),
               State.HasEscaped, nullptr, &Call};
    }
    return AbstractValue();
  case Intrinsic::lifetime_end:
    if (First.pointsTo(Object::Kind::Stack))
      endLife(*First.Target, Call);
    return AbstractValue();
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::threadlocal_address:
    return First;
  case Intrinsic::assume:
    requireDefined(Call, *Call.getArgOperand(0),
                   "the condition of the assumption");
    return AbstractValue();
  default:
    break;
  }

  if (Callee.isIntrinsic() && First.Number &&
      canConstantFoldCallTo(&Call, &Callee)) {
    auto Numbers = map_to_vector(
        Call.args(), [&](const Value *Each) { return valueOf(*Each).Number; });
    if (!is_contained(Numbers, nullptr) &&
        Callee.getIntrinsicID() != Intrinsic::is_constant)
      return AbstractValue::number(
          ConstantFoldCall(&Call, const_cast<Function *>(&Callee), Numbers,
                           nullptr, /*AllowNonDeterministic=*/false));
  }

  StringRef Name = Callee.getName();
  if (Name == "free" && First.pointsTo(Object::Kind::Heap)) {
    endLife(*First.Target, Call);
    return AbstractValue();
  }
  bool Clears = Name == "calloc";
  if (!Call.getType()->isPointerTy() || Call.arg_size() != (Clears ? 2 : 1) ||
      !is_contained({"malloc", "calloc", "_Znwm", "_Znam"}, Name))
    return std::nullopt;
  std::optional<uint64_t> Size = 1;
  for (const Value *Each : Call.args()) {
    const APInt *Factor = valueOf(*Each).integer();
    Size = Factor && Size ? std::optional(SaturatingMultiply(
                                *Size, Factor->getLimitedValue()))
                          : std::nullopt;
  }
  return allocate({Object::Kind::Heap, &Call, Size, exec::libc::HeapAlignment},
                  Clears ? AbstractValue::number(ConstantInt::get(
                               Type::getInt8Ty(Call.getContext()), 0))
                         : AbstractValue::uninitialized());
}

/// Whether \p Call may end the program, as a runtime's bounds check does,
/// though it is not marked `noreturn`.
bool AbstractInterpreter::mayEndProgram(const CallBase &Call,
                                        const Function *Callee) {
  if (Call.willReturn() ||
      (Callee &&
       (Callee->isIntrinsic() || exec::libc::hasModel(Callee->getName()))))
    return false;
  const BasicBlock *Before = Call.getParent()->getUniquePredecessor();
  return depth() != 0 ||
         (Before && !Before->getUniqueSuccessor() &&
          !isa<InvokeInst>(Before->getTerminator())) ||
         any_of(Call.args(), [&](const Value *Each) {
           AbstractValue Given = valueOf(*Each);
           return !isa<Constant>(Each) && (Given.Number || Given.isNull());
         });
}

AbstractValue
AbstractInterpreter::callUnknown(const CallBase &Call, const Function *Callee,
                                 ArrayRef<AbstractValue> Operands) {
  bool IsIntrinsic = Callee && Callee->isIntrinsic();
  Frames.back().OtherPaths += mayEndProgram(Call, Callee);
  for (auto [Each, Given] : zip_equal(Call.data_ops(), Operands)) {
    const Object *Target = Given.Target;
    if (!Target && IsIntrinsic)
      continue;
    if (!Target || !Call.doesNotCapture(Each.getOperandNo())) {
      escapeValue(Call, Given);
    } else if (Call.onlyReadsMemory(Each.getOperandNo())) {
      Escapes Escaped;
      Mem.of(*Target).Bytes.expose(Escaped);
      Mem.escape(std::move(Escaped));
    } else {
      clobber(*Target);
    }
  }
  // It comes back again from wherever the function has got to by then.
  if (Call.hasFnAttr(Attribute::ReturnsTwice) ||
      (Callee && (exec::libc::setsJump(Callee->getName()) ||
                  Callee->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp)))
    Mem = Memory();
  return {};
}

bool AbstractInterpreter::isWorthEntering(const CallBase &Call,
                                          const Function &Callee) {
  constexpr unsigned MaxDepth = 4;
  if (Callee.isDeclaration() || Callee.isInterposable() ||
      depth() == MaxDepth ||
      Callee.getFunctionType() != Call.getFunctionType() || Callee.isVarArg() ||
      Callee.isPresplitCoroutine() || Callee.hasFnAttribute(Attribute::Naked) ||
      Fuel < int64_t(orderOf(Callee).Cost) ||
      any_of(Frames, [&](const Frame &Each) { return &Each.F == &Callee; }))
    return false;
  // A parameter is of interest only for what the root's attributes say of it.
  bool HasMemoryAttribute =
      root().getMemoryEffects() != MemoryEffects::unknown();
  // With nothing known of its arguments, a long function seldom tells anything.
  constexpr size_t ShortCost = 150;
  return ((!Call.use_empty() || Call.arg_empty()) &&
          orderOf(Callee).Cost <= ShortCost) ||
         HasMemoryAttribute || any_of(Call.args(), [&](const Value *Each) {
           AbstractValue Given = valueOf(*Each);
           return Given.pointsTo(Object::Kind::Parameter)
                      ? cast<Argument>(Given.Target->Site)->onlyReadsMemory()
                      : !Given.isUnknown();
         });
}

std::optional<AbstractValue>
AbstractInterpreter::enter(const CallBase &Call, const Function &Callee,
                           ArrayRef<AbstractValue> Arguments) {
  Frames.emplace_back(Callee, orderOf(Callee), &Call);
  for (const Argument &Parameter : Callee.args()) {
    AbstractValue Given = Arguments[Parameter.getArgNo()];
    if (Parameter.hasPassPointeeByValueCopyAttr()) {
      if (Given.Target)
        Mem.escape({Given.Target});
      Given = {};
    } else if (Given.Target && depth() == 1) {
      Given.BasedOn = Parameter.hasNoAliasAttr() ? &Parameter : nullptr;
    }
    setValue(Parameter, Given);
  }
  walk();
  std::optional<PathState> Returned =
      std::move(Frames.back().Returned.Incoming);
  // Some path through it has ended the program, or may have.
  bool MayStop = Frames.back().OtherPaths > Frames.back().Returns;
  Frames.pop_back();
  Frame &Top = Frames.back();
  Top.OtherPaths += MayStop;
  if (!Returned) {
    Mem = Memory();
    if (const auto *Invoke = dyn_cast<InvokeInst>(&Call))
      followEdge(*Invoke->getUnwindDest());
    return std::nullopt;
  }
  Mem = std::move(Returned->Known);
  return Returned->Values.front();
}

} // namespace irwhy::check
