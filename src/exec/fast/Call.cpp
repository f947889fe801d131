// Calls to functions with bodies, and their returns.

#include "exec/Agreement.h"
#include "exec/Coroutines.h"
#include "exec/Linker.h"
#include "exec/fast/Fast.h"
#include "exec/lower/Locals.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

bool passesGuards(ArrayRef<Guard> Guards, Frame &F, Machine &M) {
  return all_of(Guards, [&](const Guard &Each) {
    return Each.Attrs->surelyHold(F[Each.Where].Bits, F[Each.Where].Tag,
                                  M.Objects);
  });
}

/// Whether the call agrees with its callee in every way, and has nothing to
/// monitor.
bool isOrdinary(Machine &M, const CallBase &Call, const Function &Callee) {
  return Callee.getFunctionType() == Call.getFunctionType() &&
         Callee.getCallingConv() == Call.getCallingConv() &&
         !hasABIMismatch(Call, Callee) && !M.Monitor.Blocks.isManager(Callee) &&
         !M.Monitor.CallContracts.find(&Call, Callee);
}

/// The callee of an indirect call, if the call is an ordinary one.
Routine *findCallee(const Op &O, Frame &F, Machine &M) {
  const Slot &Pointer = F[O.A];
  const Object &Entry = M.Objects.entry(Pointer.Tag);
  if (Entry.Id != Pointer.Tag || Entry.Base != Pointer.Bits ||
      Entry.What != Object::Kind::Code)
    return nullptr;
  const auto &Site = O.data<CallSite>();
  if (Site.Callee && Site.Callee->Source == Entry.Site)
    return Site.Callee;
  auto [Known, IsNew] = Site.Callees.try_emplace(Entry.Site);
  if (const auto *Callee = dyn_cast<Function>(Entry.Site);
      IsNew && Callee && isOrdinary(M, cast<CallBase>(*O.Source), *Callee))
    Known->second = &M.routineFor(*Callee);
  return Site.Callee = Known->second;
}

/// Data is the call site. The first call of a function, and the first at each
/// depth of recursion, find no spare frame and take the plain path.
template <bool IsDirect>
IRWHY_HANDLER void callRoutine(const Op *PC, Frame *F, Machine &M,
                               int64_t Fuel) {
  const auto &Site = PC->data<CallSite>();
  Routine *Callee = IsDirect ? Site.Callee : findCallee(*PC, *F, M);
  Frame *New = IsDirect || Callee ? Callee->SpareFrames : nullptr;
  if (!New || !Callee->HasPlainEntry || M.DepthLeft == 0) [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);

  MarkSet Marks = 0;
  Register Parameter = FirstRegister;
  for (Register Argument : Site.Arguments) {
    Marks |= (*F)[Argument].marks();
    put(*New, Parameter, (*F)[Argument].Bits, (*F)[Argument].Tag);
    Parameter = advance(Parameter, 1);
  }
  if (Marks || !passesGuards(Site.Guards, *New, M) ||
      !passesGuards(Callee->ParameterGuards, *New, M)) [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);

  Callee->SpareFrames = std::exchange(New->Caller, F);
  New->Call = PC;
  New->OfResult = Site.OfResult;
  New->StackHeight = M.Objects.stackHeight();
  --M.DepthLeft;
  M.Top = F = New;
  IRWHY_ENTER(Callee->Ops.data(), Callee->EntrySteps);
}

/// Returns the Aux slots from A. Data is the function's return attributes, if
/// any.
IRWHY_HANDLER void returnToCaller(const Op *PC, Frame *F, Machine &M,
                                  int64_t Fuel) {
  const Slot *Result = &(*F)[PC->A];
  auto Breaks = [&](const ValueAttributes *Attrs) {
    return Attrs && !Attrs->surelyHold(Result->Bits, Result->Tag, M.Objects);
  };
  if (Breaks(F->OfResult) ||
      Breaks(static_cast<const ValueAttributes *>(PC->Data))) [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);
  const Op *Call = F->Call;
  for (unsigned Index = 0; Index != PC->Aux; ++Index)
    if (Result[Index].marks()) [[unlikely]]
      IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);
  for (unsigned Index = 0; Index != PC->Aux; ++Index)
    put(*F->Caller, advance(Call->Result, Index), Result[Index].Bits,
        Result[Index].Tag);

  M.Objects.popTo(F->StackHeight, PC->Source);
  M.Top = F = recycleFrame(*F);
  ++M.DepthLeft;
  IRWHY_GO_TO(Call + 1);
}

/// What a handler must check of a value of type \p Ty, or null for nothing.
const ValueAttributes *toCheck(Machine &M, const ValueAttributes &Attrs,
                               Type *Ty) {
  if (!Attrs.constrainPlainValues())
    return nullptr;
  return M.Types.of(Ty).Slots == 1 ? &Attrs : &ValueAttributes::unchecked();
}

/// Adds the guards for parameters of these types, as they lie in a new frame.
/// Returns false if one is passed in a way that needs the plain path.
bool addGuards(Machine &M, AttributeList Attributes,
               ArrayRef<Type *> Parameters, SmallVectorImpl<Guard> &Guards) {
  Register Where = FirstRegister;
  for (auto [Index, Ty] : enumerate(Parameters)) {
    AttributeSet Own = Attributes.getParamAttrs(Index);
    if (Own.hasAttribute(Attribute::ByVal))
      return false;
    if (const ValueAttributes *Attrs = toCheck(M, M.ValueAttrs.of(Own), Ty))
      Guards.push_back({Where, Attrs});
    Where = advance(Where, M.Types.of(Ty).Slots);
  }
  return true;
}

const ValueAttributes *toCheckOnReturn(Machine &M, const Function &F) {
  return toCheck(M, M.ValueAttrs.of(F.getAttributes().getRetAttrs()),
                 F.getReturnType());
}

/// Front ends give a call the attributes that its callee has.
void dropRepeatedGuards(Machine &M, CallSite &Site, const Function &Callee) {
  SmallVector<Guard> OfCallee;
  addGuards(M, Callee.getAttributes(), Callee.getFunctionType()->params(),
            OfCallee);
  erase_if(Site.Guards,
           [&](const Guard &Each) { return is_contained(OfCallee, Each); });
  if (Site.OfResult == toCheckOnReturn(M, Callee))
    Site.OfResult = nullptr;
}

bool selectReturn(Emitter &E, const ReturnInst &Return) {
  const Function &F = *Return.getFunction();
  unsigned Slots = E.M.Types.of(F.getReturnType()).Slots;
  E.add({.Run = returnToCaller,
         .A = Slots ? E.operand(0) : E.scratch(),
         .Aux = uint8_t(Slots),
         .Kind = OpKind::Return,
         .Data = toCheckOnReturn(E.M, F)});
  return !F.doesNotReturn() && !F.isPresplitCoroutine();
}

} // namespace

void prepareEntry(Machine &M, Routine &Callee) {
  const Function &F = *Callee.Source;
  Callee.HasPlainEntry =
      !F.isVarArg() && !callsSetjmp(F) &&
      addGuards(M, F.getAttributes(), F.getFunctionType()->params(),
                Callee.ParameterGuards);
}

bool selectCall(Emitter &E, const Instruction &I) {
  if (const auto *Return = dyn_cast<ReturnInst>(&I))
    return selectReturn(E, *Return);
  const auto &Call = cast<CallBase>(I);
  const Function *Callee = E.M.Linked.directCallee(Call);
  if (Call.isInlineAsm() || Call.getFunctionType()->isVarArg() ||
      isSymmetricTransfer(Call) || (Callee && !isOrdinary(E.M, Call, *Callee)))
    return false;

  CallSite &Site = E.Target.Calls.emplace_back();
  for (unsigned Index : seq(Call.arg_size()))
    for (unsigned Slot :
         seq(E.M.Types.of(Call.getArgOperand(Index)->getType()).Slots))
      Site.Arguments.push_back(E.operand(Index, Slot));
  Site.OfResult =
      toCheck(E.M, E.M.ValueAttrs.of(Call.getRetAttributes()), Call.getType());
  if (Call.doesNotReturn() ||
      E.M.ValueAttrs.ofMetadata(Call).constrainPlainValues() ||
      (isa<FPMathOperator>(Call) && Call.getFastMathFlags().any()))
    Site.OfResult = &ValueAttributes::unchecked();
  if (Callee)
    Site.Callee = &E.M.routineFor(*Callee);
  E.add({.Run = Callee ? callRoutine<true> : callRoutine<false>,
         .Result = E.result(),
         .A = Callee ? 0 : E.operand(Call.getCalledOperandUse().getOperandNo()),
         .Kind = Callee ? OpKind::DirectCall : OpKind::Other,
         .Data = &Site});
  if (!addGuards(E.M, Call.getAttributes(), Call.getFunctionType()->params(),
                 Site.Guards))
    return false;
  if (Callee)
    dropRepeatedGuards(E.M, Site, *Callee);
  return true;
}

} // namespace irwhy::exec
