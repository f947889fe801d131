// Calls to functions with bodies, and their returns.

#include "exec/fast/Call.h"
#include "exec/Agreement.h"
#include "exec/Coroutines.h"
#include "exec/Linker.h"
#include "exec/lower/Locals.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// Whether nothing but its contract, if it has one, sets the call apart.
bool isOrdinary(Machine &M, const CallBase &Call, const Function &Callee) {
  return agrees(Call, Callee) && !M.Monitor.Blocks.isManager(Callee);
}

/// The callee of an indirect call, if the call is an ordinary one, with no
/// contract.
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
  const auto &Call = cast<CallBase>(*O.Source);
  if (const auto *Callee = dyn_cast<Function>(Entry.Site);
      IsNew && Callee && isOrdinary(M, Call, *Callee) &&
      !M.Monitor.CallContracts.find(&Call, *Callee))
    Known->second = &M.routineFor(*Callee);
  return Site.Callee = Known->second;
}

/// Starts to monitor a call, and gives its arguments in \p New their ids. Each
/// takes one slot.
void enterContract(const Op &O, Frame &New, Machine &M) {
  const auto &Site = O.data<CallSite>();
  const Contract &Attrs = *Site.Attrs;
  SmallVector<Lanes, 6> Arguments(Site.Arguments.size());
  for (const Contract::Parameter &Each : Attrs.Tracked)
    Arguments[Each.Index].push_back(
        readSlot(New[advance(FirstRegister, Each.Index)], M.pointerWidth()));
  M.Current = O.Source;
  if (!M.Monitor.enter(Attrs, Arguments, M.Objects.stackHeight()))
    return;
  for (const Contract::Parameter &Each : Attrs.Tracked)
    New[advance(FirstRegister, Each.Index)].Tag =
        Arguments[Each.Index].front().Object;
  M.Monitor.attach(New);
  New.OfResult = &ValueAttributes::unchecked();
}

/// Data is the call site. The first call of a function, and the first at each
/// depth of recursion, find no spare frame and take the plain path.
template <OpKind Kind>
IRWHY_HANDLER void callRoutine(const Op *PC, Frame *F, Machine &M,
                               int64_t Fuel) {
  constexpr bool IsDirect = Kind != OpKind::Other;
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
  if (Marks || !passesGuards(Site.Guards, Site, *F, M) ||
      !passesGuards(Callee->ParameterGuards, Site, *F, M)) [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);

  New->OfResult = Site.OfResult;
  if constexpr (Kind == OpKind::MonitoredCall) {
    enterContract(*PC, *New, M);
    if (M.stopped())
      return suspend(PC + 1, M, Fuel);
  }
  Callee->SpareFrames = std::exchange(New->Caller, F);
  New->Call = PC;
  New->StackHeight = M.Objects.stackHeight();
  --M.DepthLeft;
  M.Top = F = New;
  IRWHY_ENTER(Callee->Ops.data(), Callee->EntrySteps);
}

// A return is of the Aux slots from A. Data is the function's return
// attributes, if any.

/// \p OfCall is the call's own.
LLVM_ATTRIBUTE_ALWAYS_INLINE bool acceptsResult(const Op &O, Frame &F,
                                                Machine &M,
                                                const ValueAttributes *OfCall) {
  const Slot *Result = &F[O.A];
  auto Breaks = [&](const ValueAttributes *Attrs) {
    return Attrs && !Attrs->surelyHold(Result->Bits, Result->Tag, M.Objects);
  };
  for (const Slot &Each : ArrayRef(Result, O.Aux))
    if (Each.marks())
      return false;
  return !Breaks(OfCall) &&
         !Breaks(static_cast<const ValueAttributes *>(O.Data));
}

/// Returns the caller's frame.
LLVM_ATTRIBUTE_ALWAYS_INLINE Frame *leaveFrame(const Op &O, Frame &F,
                                               Machine &M) {
  for (auto [Index, Result] : enumerate(ArrayRef(&F[O.A], O.Aux)))
    put(*F.Caller, advance(F.Call->Result, Index), Result.Bits, Result.Tag);
  M.Objects.popTo(F.StackHeight, O.Source);
  ++M.DepthLeft;
  return M.Top = recycleFrame(F);
}

/// Returns what becomes of the result's tag.
Provenance leaveContract(const Op &O, Frame &F, Machine &M) {
  // Only a pointer's provenance is looked at, so any width will do.
  Lanes Result;
  if (O.Aux)
    Result.push_back(readSlot(F[O.A], 64));
  M.Current = O.Source;
  M.Monitor.leave(Exit::Return, Result);
  return O.Aux ? Result.front().Object : 0;
}

IRWHY_HANDLER void returnFromMonitored(const Op *PC, Frame *F, Machine &M,
                                       int64_t Fuel) {
  const Op *Call = F->Call;
  if (!Call || Call->Kind != OpKind::MonitoredCall || PC->Aux > 1 ||
      !M.Monitor.isAttached(*F) || Call->data<CallSite>().Callee != F->Code ||
      !acceptsResult(*PC, *F, M, Call->data<CallSite>().OfResult))
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);
  // The monitor may count steps.
  suspend(PC + 1, M, Fuel);
  Provenance Tag = leaveContract(*PC, *F, M);
  if (M.stopped())
    return;
  F = leaveFrame(*PC, *F, M);
  if (PC->Aux)
    (*F)[Call->Result].Tag = Tag;
  IRWHY_ENTER(Call + 1, Fuel - M.Fuel);
}

IRWHY_HANDLER void returnToCaller(const Op *PC, Frame *F, Machine &M,
                                  int64_t Fuel) {
  if (!acceptsResult(*PC, *F, M, F->OfResult)) [[unlikely]]
    IRWHY_TAIL_CALL returnFromMonitored(PC, F, M, Fuel);
  const Op *Call = F->Call;
  F = leaveFrame(*PC, *F, M);
  IRWHY_GO_TO(Call + 1);
}

/// What a handler must check of a value of type \p Ty, or null for nothing.
const ValueAttributes *toCheck(Machine &M, const ValueAttributes &Attrs,
                               Type *Ty) {
  if (!Attrs.constrainPlainValues())
    return nullptr;
  return M.Types.of(Ty).Slots == 1 ? &Attrs : &ValueAttributes::unchecked();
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

bool agrees(const CallBase &Call, const Function &Callee) {
  return Callee.getFunctionType() == Call.getFunctionType() &&
         Callee.getCallingConv() == Call.getCallingConv() &&
         !hasABIMismatch(Call, Callee);
}

bool addGuards(Machine &M, AttributeList Attributes,
               ArrayRef<Type *> Parameters, SmallVectorImpl<Guard> &Guards) {
  unsigned Slots = 0;
  for (auto [Index, Ty] : enumerate(Parameters)) {
    AttributeSet Own = Attributes.getParamAttrs(Index);
    if (Own.hasAttribute(Attribute::ByVal))
      return false;
    if (const ValueAttributes *Attrs = toCheck(M, M.ValueAttrs.of(Own), Ty))
      Guards.push_back({Slots, Attrs});
    Slots += M.Types.of(Ty).Slots;
  }
  return true;
}

const ValueAttributes *toCheckOnReturn(Machine &M, const Function &F) {
  return toCheck(M, M.ValueAttrs.of(F.getAttributes().getRetAttrs()),
                 F.getReturnType());
}

CallSite *prepareCall(Emitter &E, const CallBase &Call,
                      const Function *Callee) {
  CallSite &Site = E.Target.Calls.emplace_back();
  SmallVector<Type *> Types;
  for (const Use &Given : Call.args()) {
    Types.push_back(Given->getType());
    for (unsigned Slot : seq(E.M.Types.of(Given->getType()).Slots))
      Site.Arguments.push_back(E.operand(Given.getOperandNo(), Slot));
  }
  Site.OfResult =
      toCheck(E.M, E.M.ValueAttrs.of(Call.getRetAttributes()), Call.getType());
  if (Call.doesNotReturn() ||
      E.M.ValueAttrs.ofMetadata(Call).constrainPlainValues() ||
      (isa<FPMathOperator>(Call) && Call.getFastMathFlags().any()))
    Site.OfResult = &ValueAttributes::unchecked();
  if (!addGuards(E.M, Call.getAttributes(), Types, Site.Guards))
    return nullptr;
  if (Callee) {
    Site.Callee = &E.M.routineFor(*Callee);
    Site.Attrs = E.M.Monitor.CallContracts.find(&Call, *Callee);
    dropRepeatedGuards(E.M, Site, *Callee);
  }
  return &Site;
}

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
  if (Callee && Callee->isDeclaration())
    return selectLibraryCall(E, Call, *Callee);
  if (Call.isInlineAsm() || Call.getFunctionType()->isVarArg() ||
      isSymmetricTransfer(Call) || (Callee && !isOrdinary(E.M, Call, *Callee)))
    return false;
  const CallSite *Site = prepareCall(E, Call, Callee);
  if (!Site)
    return false;

  Op New{.Run = callRoutine<OpKind::DirectCall>,
         .Result = E.result(),
         .Kind = OpKind::DirectCall,
         .Data = Site};
  if (!Callee) {
    New.Run = callRoutine<OpKind::Other>;
    New.A = E.operand(Call.getCalledOperandUse().getOperandNo());
    New.Kind = OpKind::Other;
  } else if (Site->Attrs) {
    New.Run = callRoutine<OpKind::MonitoredCall>;
    New.Kind = OpKind::MonitoredCall;
  }
  E.add(New);
  return !Site->Attrs || (!Site->Attrs->Returned && !E.M.Built.Alone &&
                          all_of(Call.args(), [&](const Use &Each) {
                            return E.M.Types.of(Each->getType()).Slots == 1;
                          }));
}

} // namespace irwhy::exec
