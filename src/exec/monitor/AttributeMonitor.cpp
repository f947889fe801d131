#include "exec/monitor/AttributeMonitor.h"
#include "exec/Machine.h"
#include "exec/libc/Library.h"
#include "exec/monitor/TypeTags.h"
#include "exec/monitor/Violation.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec {

void AttributeMonitor::reset() {
  M.MonitorAllMask = 0;
  BasedOn.reset();
  InvariantMemory.reset();
  Blocks.reset();
  Activations.clear();
  LastWriter = nullptr;
  WasFull = false;
}

void AttributeMonitor::updateMask() {
  M.MonitorAllMask = M.IsConcurrent || watchesAll() ? withBase(0, 1) : 0;
}

void AttributeMonitor::stopTracking() {
  BasedOn.dropAll();
  for (Activation &Call : reverse(Activations)) {
    if (std::exchange(Call.WasInterrupted, true))
      break;
    Call.BasesBefore = Call.LastBase = 0;
  }
}

void AttributeMonitor::swapCalls(CallStack &Other) {
  stopTracking();
  Activations.swap(Other);
  updateMask();
}

void AttributeMonitor::hideCallersStack(const Activation &Call, bool Hidden) {
  for (size_t Index : seq(Call.Caller->StackHeight, Call.CallersHeight)) {
    Object &Local = M.Objects.onStack(Index);
    Local.IsHidden = Hidden;
    Local.updateKeys();
  }
}

void AttributeMonitor::checkWritable(const Contract &Call,
                                     const Contract::Parameter &Attrs,
                                     const Scalar &Pointer) {
  Object &Target = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object || !Target.isNamedBy(Pointer.Object) ||
      Pointer.has(mark::IllDefined) ||
      !Target.holds(Pointer.low(), Attrs.Writable))
    return;
  MonitoredAccess Store{Target,
                        Pointer.Object,
                        {Pointer.low(), Attrs.Writable},
                        /*Writes=*/true,
                        M.Current};
  if (Target.What == Object::Kind::Constant)
    reportViolation(
        M, {Code::BrokenAttribute, &Call, Attribute::Writable, Attrs.Index},
        Store);
}

bool AttributeMonitor::enter(const Contract &Attrs,
                             MutableArrayRef<Lanes> Arguments,
                             size_t CallersHeight) {
  if (Activations.size() == MaxActivations ||
      !BasedOn.hasRoomFor(Attrs.Tracked.size())) {
    WasFull = true;
    return false;
  }
  Activations.push_back(
      {.Attrs = &Attrs,
       .Caller = M.Top,
       .BasesBefore = BasedOn.height(),
       .CallersHeight = CallersHeight,
       .StackHeight = M.Objects.stackHeight(),
       .FirstNewAddress = M.Objects.nextAddress(),
       .WatchesAll = watchesAll() || Attrs.limitsEffects() || Attrs.IsScoped});
  Activation &Call = Activations.back();
  for (const Contract::Parameter &Each : Attrs.Tracked) {
    Scalar &Pointer = Arguments[Each.Index].front();
    if (Each.Writable)
      checkWritable(Attrs, Each, Pointer);
    BasedOn.track(Pointer, Attrs, Each);
  }
  Call.LastBase = BasedOn.height();
  if (Attrs.Returned)
    Call.Expected = Arguments[*Attrs.Returned];
  if (Attrs.HasScopes)
    Call.Scoped = std::make_unique<Scopes>();
  if (Attrs.IsTail)
    hideCallersStack(Call, true);
  updateMask();
  return true;
}

void AttributeMonitor::checkResult(const Activation &Call,
                                   const Lanes &Result) {
  const Contract &Attrs = *Call.Attrs;
  for (auto [Given, Returned] : zip(Call.Expected, Result))
    if (!Given.has(mark::IllDefined) && !Returned.has(mark::IllDefined) &&
        Given.width() == Returned.width() && Given.Bits != Returned.Bits)
      reportBrokenCall(M, Attrs, Attribute::Returned, Attrs.Returned,
                       "returns something else");

  // Two such calls may be merged into one, and would then share the block.
  if (!isModSet(Attrs.Effects.getModRef(IRMemLocation::InaccessibleMem)) &&
      !Call.WasInterrupted && M.Objects.hasBlockFrom(Call.FirstNewAddress))
    reportBrokenCall(M, Attrs, Attribute::Memory, std::nullopt,
                     "allocates memory that outlives the call");
}

void AttributeMonitor::leave(Exit How, Lanes &Result) {
  Activation &Call = Activations.back();
  checkResult(Call, Result);
  BasedOn.endTo(Call.BasesBefore, How, Result);
  if (Call.Attrs->IsTail)
    hideCallersStack(Call, false);
  Activations.pop_back();
  updateMask();
}

ModRefInfo AttributeMonitor::allowedBy(const Activation &Call,
                                       const MonitoredAccess &Access) {
  MemoryEffects Effects = Call.Attrs->Effects;
  ModRefInfo Arguments = Effects.getModRef(IRMemLocation::ArgMem);
  ModRefInfo Other = Effects.getModRef(IRMemLocation::Other);
  if (libc::isErrno(M, Access.Target))
    Other |= Effects.getModRef(IRMemLocation::ErrnoMem);

  std::optional<bool> IsArgument =
      BasedOn.isBasedOn(Access.Through, Call.BasesBefore, Call.LastBase);
  // The variable arguments that a thunk hands on are not tracked again.
  const CallBase *Site = Call.Attrs->Site;
  if (!IsArgument || Call.WasInterrupted ||
      (!*IsArgument && Site && Site->isMustTailCall() &&
       Call.Attrs->Callee.isVarArg()))
    return Arguments | Other;
  return *IsArgument ? Arguments : Other;
}

std::optional<Violation>
AttributeMonitor::admitEffect(const MonitoredAccess &Access) {
  if (Access.Target.What == Object::Kind::Constant)
    return std::nullopt;
  for (Activation &Call : reverse(Activations)) {
    if (Call.allocated(Access.Target))
      break;
    if (!Call.Attrs->limitsEffects())
      continue;
    ModRefInfo Allowed = allowedBy(Call, Access);
    if (Access.Writes
            ? !isModSet(Allowed)
            : !isRefSet(Allowed) && !Call.Written.containsAll(Access.Bytes) &&
                  !isInvariantLoad(*Access.By))
      return Violation{.Kind = Code::BrokenEffects,
                       .Attrs = Call.Attrs,
                       .Attribute = Attribute::Memory,
                       .GivesPoison = !Access.Writes};
    if (Access.Writes && !isRefSet(Allowed))
      Call.Written.insert(Access.Bytes);
  }
  return std::nullopt;
}

Scopes *AttributeMonitor::scopesOfTopFrame() {
  for (Activation &Call : reverse(Activations))
    if (Call.Callee)
      return Call.Callee == M.Top ? Call.Scoped.get() : nullptr;
  return nullptr;
}

std::optional<Violation>
AttributeMonitor::admitScoped(const MonitoredAccess &Access) {
  uint64_t WatchedAt = M.options().WatchedAddress;
  if (Scopes *Own = scopesOfTopFrame())
    if (auto Clash =
            Own->admit(*cast<Instruction>(Access.By), Access, WatchedAt))
      return Clash;

  // The metadata of a call covers all that is done during it.
  for (size_t Index = watchesAll() ? Activations.size() : 0; Index-- > 1;) {
    const Activation &Call = Activations[Index],
                     &Outer = Activations[Index - 1];
    if (Call.allocated(Access.Target))
      break;
    if (Call.Attrs->IsScoped && Outer.Callee == Call.Caller && Outer.Scoped)
      if (auto Clash =
              Outer.Scoped->admit(*Call.Attrs->Site, Access, WatchedAt))
        return Clash;
  }
  return std::nullopt;
}

std::optional<Violation>
AttributeMonitor::admit(const MonitoredAccess &Access) {
  // An access that large is refused for its size.
  if (Access.Bytes.Size > M.options().Limit.MemoryBytes)
    return std::nullopt;
  if (Access.Target.IsHidden)
    for (const Activation &Call : Activations)
      if (Call.Attrs->IsTail && Access.Target.StackIndex < Call.CallersHeight &&
          Access.Target.StackIndex >= Call.Caller->StackHeight &&
          &M.Objects.onStack(Access.Target.StackIndex) == &Access.Target)
        return Violation{Code::BrokenTailCall, Call.Attrs};

  std::optional<Violation> Found = BasedOn.admit(Access);
  if (!Found && !Blocks.empty())
    Found = Blocks.admit(Access);
  if (!Found && baseOf(Access.Through) == VarArgsBase)
    Found = VarArgs.admit(Access);
  if (!Found && watchesAll())
    Found = admitEffect(Access);
  if (!Found && !Access.Frees)
    Found = admitScoped(Access);
  if (!Found && M.IsConcurrent)
    Found = M.Races.admit(Access);
  if (Access.Writes && Access.Bytes.contains(M.options().WatchedAddress))
    LastWriter = Access.By;
  return Found;
}

/// admit() stopped short of recording it. Its bytes must not seem unwritten to
/// `writeonly`, `initializes` or `memory(write)`.
void AttributeMonitor::goPast(const MonitoredAccess &Write) {
  BasedOn.noteUnknownWrite(Write.Target);
  for (Activation &Call : Activations)
    if (Call.Attrs->limitsEffects())
      Call.Written.insert(Write.Bytes);
}

void AttributeMonitor::changeHiddenState(StringRef Action) {
  for (const Activation &Call : reverse(Activations)) {
    if (!watchesAll())
      return;
    if (!isModSet(
            Call.Attrs->Effects.getModRef(IRMemLocation::InaccessibleMem)))
      return reportBrokenCall(M, *Call.Attrs, Attribute::Memory, std::nullopt,
                              Action);
  }
}

void AttributeMonitor::readHiddenState(Scalar &Value) {
  if (!watchesAll())
    return;
  // A FILE may count as any kind of memory, so only `none` is surely false.
  for (const Activation &Call : reverse(Activations))
    if (Call.Attrs->Effects.doesNotAccessMemory())
      return M.makePoison(Value, originOf(*Call.Attrs, Attribute::Memory,
                                          std::nullopt, Code::BrokenEffects));
}

void AttributeMonitor::declareScope(const MDNode &List) {
  if (Scopes *Own = scopesOfTopFrame())
    Own->declare(List);
}

} // namespace irwhy::exec
