// Calls to functions that have no body and no model.
//
// A call that may write memory is an event: the target must make the same ones,
// in the same order, with the same arguments and visible memory. For the
// others, see ReadOnlyCalls.cpp.

#include "exec/Machine.h"
#include "exec/memory/Access.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/Contract.h"
#include "exec/monitor/Progress.h"
#include "exec/monitor/Violation.h"
#include "exec/semantics/Semantics.h"
#include "ir/AllowList.h"
#include "ir/Print.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/search/ValueTrace.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

bool mayAccessThrough(const CallBase &Call, unsigned Index, ModRefInfo Access) {
  if (!Call.getArgOperand(Index)->getType()->isPointerTy() ||
      isNoModRef(Call.getMemoryEffects().getModRef(IRMemLocation::ArgMem) &
                 Access))
    return false;
  if (Access == ModRefInfo::Mod)
    return !Call.onlyReadsMemory(Index);
  return !Call.onlyWritesMemory(Index) &&
         !Call.paramHasAttr(Index, Attribute::Initializes);
}

bool hasAliasMetadata(const Machine &M, const CallBase &Call) {
  auto IsTagged = [](const Instruction &I) {
    return hasAliasScopes(I) || I.hasMetadata(LLVMContext::MD_tbaa);
  };
  for (const Frame *F = M.Top; F && F->Call; F = F->Caller)
    if (IsTagged(*F->callSite()))
      return true;
  return IsTagged(Call);
}

/// Whether a pass may have brought this callee in: as a helper of the runtime,
/// a vector form of another, or in place of a body that was only a copy.
bool FunctionHarness::isNew(const UnknownCall &Req) const {
  if (!SrcRecord || !Req.Callee)
    return false;
  const GlobalValue *Before = Pair.Src.module().getNamedValue(Req.Name);
  if (Before && !Before->isDeclaration())
    return true;
  return StringRef(Req.Name).starts_with("_ZGV") ||
         (!Before && (StringRef(Req.Name).starts_with("_") ||
                      StringRef(Req.Name).contains("mcount")));
}

/// Whether a correct pass may delete this call, or replace it with another.
bool FunctionHarness::mayChange(const UnknownCall &Req) {
  const CallBase &Call = Req.Call;
  if ((Req.IsKnownToLLVM && !Call.doesNotReturn()) || isNew(Req))
    return true;
  // One that does not read what it writes need not be made twice, unless a call
  // in between writes the same memory, which is not known.
  MemoryEffects Effects = Call.getMemoryEffects();
  if (none_of(MemoryEffects::locations(),
              [&](IRMemLocation Each) {
                return isModAndRefSet(Effects.getModRef(Each));
              }) &&
      any_of(reverse(ThisRun.Events),
             [&](const auto &Earlier) { return Earlier.Name == Req.Name; }))
    return true;
  // A call that surely comes back is only as much as the memory that it writes.
  auto IsRemovable = [&](const CallBase &Site) {
    return (Site.hasFnAttr(Attribute::WillReturn) ||
            M.Built.Semantics.assumesProgress()) &&
           (Site.doesNotThrow() ||
            (isa<CallInst>(Site) && Site.getFunction()->doesNotThrow())) &&
           (Site.onlyAccessesArgMemory() || Site.onlyWritesMemory() ||
            Site.onlyReadsMemory());
  };
  for (const Frame *F = M.Top; F && F->Call; F = F->Caller)
    if (IsRemovable(*F->callSite()))
      return true;
  if (!IsRemovable(Call))
    return false;
  return Call.onlyWritesMemory() ||
         none_of(seq(Call.arg_size()), [&](unsigned Index) {
           if (!mayAccessThrough(Call, Index, ModRefInfo::Mod))
             return false;
           const Object *Target = objectOf(M, Req.Arguments[Index].front());
           return Target && Target->IsFromHarness;
         });
}

void FunctionHarness::snapshotCall(const UnknownCall &Req, Snapshot &Shown) {
  const CallBase &Call = Req.Call;
  // Passes know better than these attributes what such a function reads.
  bool MayLook = !Req.IsKnownToLLVM && !hasAliasMetadata(M, Call);
  SnapshotBuilder Callee(M, Memory, Shown,
                         MayLook && isRefSet(Call.getMemoryEffects().getModRef(
                                        IRMemLocation::Other)));
  for (auto [Index, Given] : enumerate(Req.Arguments))
    if (Call.paramHasAttr(Index, Attribute::Initializes))
      Callee.hide(Given.front());
  unsigned Event = Passed.size() - 1;
  size_t CapturedBefore = Captured.size();
  for (auto [Index, Given] : enumerate(Req.Arguments)) {
    if (Call.isByValArgument(Index)) {
      Shown.Values.push_back(Callee.observeCopy(
          Given.front(), std::min<uint64_t>(M.Layout.getTypeAllocSize(
                                                Call.getParamByValType(Index)),
                                            SnapshotBuilder::MaxOwnBytes)));
      continue;
    }
    bool IsRead = MayLook && mayAccessThrough(Call, Index, ModRefInfo::Ref);
    for (auto [Lane, Leaf] : zip_equal(
             Given, M.Types.of(Call.getArgOperand(Index)->getType()).Leaves))
      Shown.Values.push_back(Callee.observe(Lane, Leaf.Ty, IsRead));
    if (IsRead && Shown.SeesShared && Shown.Values.back().Contents &&
        !Call.onlyReadsMemory() &&
        capturesFullProvenance(
            Call.getCaptureInfo(Index).getOtherComponents()) &&
        none_of(Captured, [&](auto Known) {
          return Passed[Known.first][Known.second].Object ==
                 Given.front().Object;
        }))
      Captured.emplace_back(Event, Shown.Values.size() - 1);
  }
  if (Req.Target)
    Shown.Values.push_back(
        Callee.observe(*Req.Target, Call.getCalledOperand()->getType(), false));
  for (auto [Src, Lane] :
       ArrayRef(Captured).take_front(Shown.SeesShared ? CapturedBefore : 0))
    // A pointer that was valid only for the duration of that call may not be
    // used now.
    if (const Scalar &Pointer = Passed[Src][Lane]; !baseOf(Pointer.Object))
      if (ObservedValue Behind = Callee.observe(Pointer, nullptr);
          Behind.Contents)
        Shown.Captured.push_back({Src, Lane, std::move(Behind)});
  Callee.finish();
}

bool FunctionHarness::admit(CalleeStub::Access Planned, const UnknownCall &Req,
                            bool Reports) {
  if (Planned.Argument >= Req.Arguments.size() ||
      Req.Arguments[Planned.Argument].empty())
    return false;
  const Scalar &Pointer = Req.Arguments[Planned.Argument].front();
  Object &Target = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object || Pointer.Marks || !Target.isNamedBy(Pointer.Object) ||
      Target.State != Object::Life::Live || !Target.holdsData() ||
      Target.What == Object::Kind::Constant ||
      !(Target.IsFromHarness ? Memory.encloses(Target, Pointer.low(), 1)
                             : Target.holds(Pointer.low(), 1)))
    return false;
  MonitoredAccess Access{
      Target, Pointer.Object, {Pointer.low(), 1}, Planned.Writes, &Req.Call};
  std::optional<Violation> Found = M.Monitor.admit(Access);
  if (Found && Reports)
    reportViolation(M, *Found, Access);
  return !Found;
}

void FunctionHarness::listCall(const UnknownCall &Req,
                               std::optional<size_t> Event, Key Stub) {
  if (!MachineCode || SrcRecord)
    return;
  OutsideCall &New = ThisRun.Calls.emplace_back(OutsideCall{
      &Req.Call, Req.Callee, Req.Target ? Req.Target->low() : 0, Event, Stub});
  if (Event)
    return;
  SnapshotBuilder Callee(M, Memory, New.Shown, /*SeesShared=*/false);
  for (auto [Index, Given] : enumerate(Req.Arguments))
    for (auto [Lane, Leaf] :
         zip_equal(Given,
                   M.Types.of(Req.Call.getArgOperand(Index)->getType()).Leaves))
      New.Shown.Values.push_back(
          Req.Call.isByValArgument(Index)
              ? Callee.observeCopy(Lane, /*Size=*/0)
              : Callee.observe(Lane, Leaf.Ty, /*ObservesPointee=*/false));
  if (Req.Target)
    New.Shown.Values.push_back({*Req.Target});
  Callee.finish();
}

Lanes FunctionHarness::runStub(const CalleeStub &Stub, const UnknownCall &Req) {
  const CallBase &Call = Req.Call;
  if (Stub.HasHiddenEffects)
    M.Monitor.changeHiddenState("calls a function that may do anything");
  for (CalleeStub::Access Each : Stub.Accesses)
    admit(Each, Req, /*Reports=*/true);
  for (const CalleeStub::Write &Each : Stub.Writes) {
    Scalar Pointer =
        Each.Argument ? Req.Arguments[*Each.Argument].front()
        : Each.CapturedAt
            ? Passed[Each.CapturedAt->first][Each.CapturedAt->second]
            : Scalar{APInt()};
    if (Each.Region) {
      Scalar Place = Memory.valueOf(
          {InputValue::pointer(M.pointerWidth(), Each.Region, Each.Offset)});
      if (withoutBase(Pointer.Object) == Place.Object)
        Place.Object = Pointer.Object;
      Pointer = Place;
    } else {
      Pointer.Bits += Each.Offset;
    }
    LLVMContext &Context = Call.getContext();
    Scalar Stored = Memory.valueOf(Each.Stored);
    store(M, Pointer,
          Stored.Object ? PointerType::getUnqual(Context)
                        : cast<Type>(IntegerType::get(Context, Stored.width())),
          {Stored});
    Memory.notePlaced(Pointer.low(), Each.Stored);
  }
  Epoch += Stub.ChangesAll;
  if (Stub.Does == CallEffect::NeverReturns) {
    if (Call.hasFnAttr(Attribute::WillReturn))
      M.undefined({Code::BrokenProgress}, [&](Finding &Problem) {
        Problem.Message = "the call to " + calleeName(Call) +
                          " does not return, but is marked `willreturn`";
      });
    checkWillReturn(M, calleeName(Call) + " never returns");
    if (!M.stopped())
      M.stop(Outcome::Ending::Halted);
  } else if (Stub.Does == CallEffect::Throws) {
    throwFromHarness(M, Memory.valueOf(Stub.Result.front()));
  }

  ArrayRef Leaves = M.Types.of(Call.getType()).Leaves;
  Lanes Result;
  for (auto [Index, Leaf] : enumerate(Leaves))
    Result.push_back(Index < Stub.Result.size() &&
                             Stub.Result[Index].Value.width() == Leaf.Width
                         ? Memory.valueOf(Stub.Result[Index])
                         : Scalar::integer(Leaf.Width, 0));
  if (Listener.Tracer && Stub.Does != CallEffect::Throws)
    Listener.Tracer->returned(Stub.Result, Result);
  for (auto [Index, Given] : enumerate(Req.Arguments))
    if ((Stub.HandsBack == Index ||
         Call.paramHasAttr(Index, Attribute::Returned)) &&
        Call.getArgOperand(Index)->getType() == Call.getType())
      return Given;
  return Result;
}

Lanes FunctionHarness::callWithEffects(const UnknownCall &Req) {
  Lanes Values;
  for (auto [Index, Given] : enumerate(Req.Arguments)) {
    Values.append(Given);
    if (Req.Call.isByValArgument(Index))
      reach(M, {Access::Kind::Read, Given.front(),
                M.Layout.getTypeAllocSize(Req.Call.getParamByValType(Index))});
  }
  if (Req.Target)
    Values.push_back(*Req.Target);
  if (!M.stopped())
    handleEvent({.At = &Req.Call,
                 .Name = Req.Name,
                 .MayChange = mayChange(Req),
                 .IsLibc = Req.IsKnownToLLVM && !Req.Callee->isIntrinsic()},
                std::move(Values),
                [&](Snapshot &Shown) { snapshotCall(Req, Shown); });
  if (M.stopped())
    return {};
  unsigned Index = CallsMade++;
  if (Memory.isDiscovering()) {
    Env->Calls.push_back(drawStub(Req, key::call(Index), /*HasEffects=*/true));
    if (Env->Calls.back().Does == CallEffect::Writes)
      expose(Req);
  }
  if (Index >= Env->Calls.size() || Env->Calls[Index].Callee != Req.Name) {
    M.unsupported("a call that the original did not make on this input");
    return {};
  }
  listCall(Req, Passed.size() - 1, Index);
  Lanes Result = runStub(Env->Calls[Index], Req);
  // The calls that it makes may move the stub.
  if (std::optional<Invocation> Back = Env->Calls[Index].CallsBack;
      Back && !M.stopped())
    callBack(*Back);
  return Result;
}

/// A stub obeys the attributes of the call, and those of an indirect call do
/// not include the callee's own.
static bool hasMoreAttributesThanCall(const Function &Callee,
                                      const CallBase &Call) {
  if (Call.getCalledFunction() == &Callee)
    return false;
  AttributeList Declared = Callee.getAttributes();
  for (unsigned Index : Declared.indexes())
    for (Attribute Each : Declared.getAttributes(Index))
      if (!Each.isStringAttribute() && classify(Each) != Checking::Harmless &&
          Call.getAttributeAtIndex(Index, Each.getKindAsEnum()) != Each)
        return true;
  return false;
}

/// What LLVM knows of these may be which memory they touch, where they jump to,
/// or what they point to.
static bool cannotBeStubbed(const CallBase &Call, const Function *Callee) {
  if (!Callee)
    return Call.hasMetadata(LLVMContext::MD_callees);
  if (!Callee->isIntrinsic())
    return Callee->hasMetadata(LLVMContext::MD_callback) ||
           hasMoreAttributesThanCall(*Callee, Call);
  auto IsPointer = [](const Value *Each) {
    return Each->getType()->isPtrOrPtrVectorTy();
  };
  return IsPointer(&Call) || any_of(Call.args(), IsPointer) ||
         !(Call.doesNotAccessMemory() || Callee->isTargetIntrinsic() ||
           Callee->getIntrinsicID() == Intrinsic::readcyclecounter);
}

Lanes FunctionHarness::call(const CallBase &Call, const Function *Callee,
                            const Scalar *Target, ArrayRef<Lanes> Arguments) {
  UnknownCall Req{
      Call, Callee, Target, Arguments, Callee ? Callee->getName().str() : "*",
      false};
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (Assembly)
    Req.Name = ("asm " + Assembly->getAsmString() + " " +
                Assembly->getConstraintString())
                   .str();
  LibFunc Known = NotLibFunc;
  Req.IsKnownToLLVM =
      Callee && (Callee->isIntrinsic() || Library.getLibFunc(*Callee, Known));
  // glibc's inline getchar() is getc(stdin), and only one version may have it.
  if (std::optional<unsigned> Stdin = Memory.find(key::stream(keyOf("stdin")));
      Req.IsKnownToLLVM && Known == LibFunc_getc && Stdin &&
      Arguments[0].front().low() == Memory.all()[*Stdin].Anchor) {
    Req.Name = "getchar";
    Req.Arguments = {};
  }
  bool HasEffects =
      !Call.onlyReadsMemory() || (Assembly && Assembly->hasSideEffects());

  if (Callee && isUndefinedWeak(*Callee)) {
    M.fatal({Code::InvalidTarget}, [&](Finding &Problem) {
      Problem.Message = "the call goes to " + calleeName(Call) +
                        ", a weak symbol that is null";
    });
    return {};
  }
  if (std::optional<Lanes> Result = computeConstrained(Req))
    return *Result;
  if (cannotBeStubbed(Call, Callee)) {
    M.unsupported("this call to " + calleeName(Call));
    return {};
  }
  if (std::optional<Lanes> Result = allocateOrFree(Req))
    return *Result;
  // The source's attributes say which kind of call it is.
  if (SrcRecord && Passed.size() < SrcRecord->Events.size() &&
      SrcRecord->Events[Passed.size()].Name == Req.Name &&
      none_of(Env->ReadOnlyCalls,
              [&](const auto &Each) { return Each.second.Callee == Req.Name; }))
    HasEffects = true;
  else if (SrcRecord &&
           none_of(Env->Calls,
                   [&](const CalleeStub &Each) {
                     return Each.Callee == Req.Name;
                   }) &&
           any_of(Env->ReadOnlyCalls, [&](const auto &Each) {
             return Each.second.Callee == Req.Name;
           }))
    HasEffects = false;
  return HasEffects ? callWithEffects(Req) : callWithoutEffects(Req);
}

} // namespace irwhy::refine
