// Calls and returns.

#include "exec/Agreement.h"
#include "exec/Coroutines.h"
#include "exec/HarnessCallbacks.h"
#include "exec/Linker.h"
#include "exec/Machine.h"
#include "exec/Missing.h"
#include "exec/libc/Library.h"
#include "exec/lower/Code.h"
#include "exec/memory/Access.h"
#include "exec/memory/Faults.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/Violation.h"
#include "exec/native/NativeCalls.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

/// Returns whether the call has the callee's type.
static bool checkAgreement(Machine &M, const CallBase &Call,
                           const Function &Callee) {
  bool Agrees = true;
  for (const Disagreement &Each : findDisagreements(Call, Callee)) {
    Origin Cause{.Kind = Each.Kind, .Subject = &Callee};
    auto Describe = [&](Finding &Problem) {
      Each.Describe(Problem);
      noteSite(Problem, Callee, "declared here", M.Program);
    };
    Agrees &= Each.Kind != Code::CallTypeMismatch;
    if (Agrees || travelsInRegisters(Call, Callee))
      M.undefined(Cause, Describe);
    else
      M.fatal(Cause, Describe);
  }
  return Agrees;
}

const Function *resolveCallee(Machine &M, const Scalar &Pointer) {
  M.settle(Pointer, "the target of the call");
  if (const Function *Declared =
          M.Native ? M.Native->functionAt(Pointer.low()) : nullptr)
    return Declared;
  const Object *Entry = M.Objects.at(Pointer.low());
  if (Entry && Entry->Base == Pointer.low())
    if (const auto *Callee = dyn_cast<Function>(Entry->Site))
      return Callee;
  if (Entry && Entry->What == Object::Kind::Mapping) {
    M.unsupported("a call to machine code in mapped memory");
    return nullptr;
  }
  if (!Pointer.Bits.isZero() &&
      (!Entry || Entry->What == Object::Kind::External)) {
    M.unsupported(formatv(
        "a call to address {0:x}, which is not in this module", Pointer.low()));
    return nullptr;
  }
  M.fatal({Code::InvalidTarget}, [&](Finding &Problem) {
    Problem.Message =
        "the call goes to " +
        (Entry ? objectName(*Entry->Site) + ", which is not a function"
               : "a null pointer");
    Problem.Help =
        Entry ? "if it holds a pointer to the function, load that first"
              : "test the pointer for null first";
  });
  return nullptr;
}

/// \p Annotated is null for the attributes of the call itself.
static void enforceArguments(Machine &M, const CallBase &Call,
                             const Function *Annotated,
                             MutableArrayRef<Lanes> Arguments) {
  AttributeList All =
      Annotated ? Annotated->getAttributes() : Call.getAttributes();
  for (auto [Index, Argument] : enumerate(Arguments)) {
    AttributeSet Own = All.getParamAttrs(Index);
    if (!Own.hasAttributes())
      continue;
    enforce(M, M.ValueAttrs.of(Own), Argument,
            Call.getArgOperand(Index)->getType(),
            "argument " + Twine(Index + 1), Annotated);
  }
}

static bool isFollowedByUnreachable(const CallBase &Call) {
  const auto *Invoke = dyn_cast<InvokeInst>(&Call);
  return isa<UnreachableInst>(Invoke ? &Invoke->getNormalDest()->front()
                                     : Call.getNextNode());
}

static bool isNoReturnFunction(const Value &Callee) {
  const auto *F = dyn_cast<Function>(&Callee);
  return F && F->doesNotReturn();
}

/// Reports each `noreturn` that is on \p Callee or on \p Call, which may be
/// null. Both are reported at one place, so that they count as one mistake.
static void checkMayReturn(Machine &M, const CallBase *Call,
                           const Value &Callee) {
  auto Report = [&](const Value &Holder) {
    Origin Cause{Code::BrokenAttribute, "noreturn", nullptr, &Holder};
    auto Describe = [&](Finding &Problem) {
      Problem.Message =
          operandName(Callee) + " returns, but is marked `noreturn`";
      Problem.Help = "remove `noreturn` from the function and from its calls";
      noteAnnotation(Problem, Holder, "noreturn", M.Program);
    };
    // There is then no code to return to.
    if (M.checks(Cause.Kind) && Call && isFollowedByUnreachable(*Call))
      M.fatal(Cause, Describe);
    else
      M.undefined(Cause, Describe);
  };
  if (isNoReturnFunction(Callee))
    Report(Callee);
  if (Call && Call->getAttributes().hasFnAttr(Attribute::NoReturn))
    Report(*Call);
}

static void enforceResultOf(Machine &M, const CallBase *Call,
                            const Function &Callee, Lanes &Result) {
  if (Callee.doesNotReturn())
    checkMayReturn(M, Call, Callee);
  enforce(M, M.ValueAttrs.of(Callee.getAttributes().getRetAttrs()), Result,
          Callee.getReturnType(), "the result", &Callee);
}

static void finishCall(Machine &M, const CallBase &Call, const Value &Callee,
                       Lanes Result) {
  if (!isNoReturnFunction(Callee))
    checkMayReturn(M, &Call, Callee);
  for (const ValueAttributes *Attrs :
       {&M.ValueAttrs.of(Call.getAttributes().getRetAttrs()),
        &M.ValueAttrs.ofMetadata(Call)})
    enforce(M, *Attrs, Result, Call.getType(), "the result of the call");
  applyFastMathFlags(M, Call, Result);
  M.write(Call, Result);
}

/// Calls code that has no body here, and so may access whatever it is given.
/// With `tail`, that must not include the caller's stack.
static Lanes callExternal(Machine &M, const CallBase &Call,
                          const Function *Callee, const Scalar *Target,
                          Operands Arguments) {
  if (M.checks(Code::BrokenTailCall) &&
      M.Monitor.CallContracts.mayTouchCallersStack(Call)) {
    for (auto [Index, Argument] : enumerate(Arguments)) {
      if (!Call.getArgOperand(Index)->getType()->isPointerTy() ||
          Call.isPassPointeeByValueArgument(Index) ||
          Call.doesNotAccessMemory(Index) ||
          isNoModRef(Call.getMemoryEffects().getModRef(IRMemLocation::ArgMem)))
        continue;
      const Object &Local = M.Objects.entry(Argument[0].Object);
      if (Local.What == Object::Kind::Stack &&
          Local.isNamedBy(Argument[0].Object) &&
          Local.State == Object::Life::Live &&
          Local.StackIndex >= M.Top->StackHeight)
        M.undefined({Code::BrokenTailCall, "tail", nullptr, &Call},
                    [&](Finding &Problem) {
                      describeTailCallArgument(*Local.Site, M.Program, Problem);
                    });
    }
    // It may also come by an address that was stored earlier.
    for (size_t Index : seq(M.Top->StackHeight, M.Objects.stackHeight()))
      M.Monitor.BasedOn.loseTrackOf(M.Objects.onStack(Index));
  }
  if (M.stopped())
    return {};
  if (M.Harness)
    return M.Harness->call(Call, Callee, Target, Arguments);
  return M.Native->call(Call, Callee,
                        Callee ? M.Native->addressOf(*Callee) : Target->low(),
                        Arguments);
}

/// Runs machine code, an intrinsic, a model of libc, or the harness's stand-in.
/// Semantics.h says how to add an intrinsic.
static Lanes runDeclared(Machine &M, const CallBase &Call,
                         const Function &Callee, Operands Arguments) {
  if (M.Native && M.Native->addressOf(Callee))
    return callExternal(M, Call, &Callee, nullptr, Arguments);
  if (M.Harness && Call.getType()->isPointerTy() &&
      M.Harness->failsToAllocate(Callee))
    return {Scalar::integer(M.pointerWidth(), 0)};
  std::optional<Lanes> Result;
  if (Intrinsic::ID Which = Callee.getIntrinsicID()) {
    for (Intrinsics *Family :
         {effectIntrinsic, integerIntrinsic, floatIntrinsic, vectorIntrinsic,
          targetIntrinsic})
      if (!Result)
        Result = Family(M, Call, Which, Arguments);
  }
  // A harness must also compare the exceptions that these raise.
  if (!Result && !M.Harness && Callee.isIntrinsic())
    Result = constrainedIntrinsic(M, Call, Callee.getIntrinsicID(), Arguments);
  if (!Result)
    Result = libc::call(M, Call, Callee, Arguments);
  if (!Result && M.Harness)
    Result = callExternal(M, Call, &Callee, nullptr, Arguments);
  if (!Result)
    reportMissing(M, Callee);
  return Result.value_or(Lanes());
}

/// For assembly, and for a pointer to code of the harness's or of a library's.
static void callNameless(Machine &M, const CallBase &Call,
                         SmallVector<Lanes, 4> In) {
  Scalar Target = In.back().front();
  In.truncate(Call.arg_size());
  enforceArguments(M, Call, nullptr, In);
  if (M.stopped())
    return;
  Lanes Result = callExternal(M, Call, nullptr,
                              Call.isInlineAsm() ? nullptr : &Target, In);
  if (M.stopped())
    return;
  if (M.Transfer)
    return std::exchange(M.Transfer, nullptr)();
  finishCall(M, Call, *Call.getCalledOperand(), std::move(Result));
}

static bool pointsToExternalCode(Machine &M, const Scalar &Pointer) {
  if (!M.Harness && !M.Native)
    return false;
  M.settle(Pointer, "the target of the call");
  const Object *Entry = M.Objects.at(Pointer.low());
  if (M.Native)
    return !Entry && !M.Native->functionAt(Pointer.low()) &&
           M.Native->memory().findOwnMemory(Pointer.low());
  return Entry && M.Objects.windowOf(Entry->Id);
}

void call(Machine &M, const CallBase &Call, SmallVector<Lanes, 4> In) {
  const Function *Callee = M.Linked.directCallee(Call);
  if (!Callee &&
      (Call.isInlineAsm() || pointsToExternalCode(M, In.back().front())))
    return callNameless(M, Call, std::move(In));
  if (!Callee && M.Coros.callThrough(Call, In))
    return;
  if (!Callee)
    Callee = resolveCallee(M, In.back().front());
  In.truncate(Call.arg_size());
  if (!Callee)
    return;
  bool Agrees = checkAgreement(M, Call, *Callee);
  enforceArguments(M, Call, nullptr, In);
  // What a mismatched call does to the callee's attributes is no new mistake.
  if (Agrees)
    enforceArguments(M, Call, Callee, In);
  if (M.stopped() || M.Coros.callIntrinsic(Call, *Callee, In))
    return;
  if (Agrees && isSymmetricTransfer(Call) && !Callee->isDeclaration() &&
      !M.Harness)
    return enterFunction(M, *Callee, In, &leaveForTailCall(M, Call),
                         /*Agrees=*/false);
  // Such a body may look inside a FILE, or be `pure` and yet set errno. A
  // function that runs alone has few models, and keeps the bodies.
  if (!Callee->isDeclaration() &&
      (M.Harness || !libc::isInlineCopy(Call, *Callee))) {
    if (!Agrees)
      In = receiveArguments(M, Call, *Callee, In);
    return enterFunction(M, *Callee, In, &Call, Agrees);
  }

  callDeclaration(
      M, Call, *Callee,
      Agrees ? M.Monitor.CallContracts.find(&Call, *Callee) : nullptr, In, {});
}

void callDeclaration(Machine &M, const CallBase &Call, const Function &Callee,
                     const Contract *Attrs, MutableArrayRef<Lanes> In,
                     KnownModel Known) {
  bool IsMonitored =
      Attrs && M.Monitor.enter(*Attrs, In, M.Objects.stackHeight());
  Lanes Result = Known.Model.Row
                     ? libc::callMatching(M, Call, Callee, In, Known.Model)
                     : runDeclared(M, Call, Callee, In);
  Exit How = M.resumeAfterModel().value_or(Exit::Return);
  for (Scalar &Lane : Result)
    M.Monitor.BasedOn.refresh(Lane);
  if (IsMonitored && !M.stopped())
    M.Monitor.leave(How, Result);
  if (M.stopped())
    return;
  if (M.Transfer)
    return std::exchange(M.Transfer, nullptr)();
  if (Known.FreeResult &&
      none_of(Result, [](const Scalar &Lane) { return Lane.Marks; }))
    return writeSlots(Known.FreeResult, Result);
  // A model goes by the types of the call, and not by the declaration's.
  if (Call.getType() == Callee.getReturnType())
    enforceResultOf(M, &Call, Callee, Result);
  finishCall(M, Call, Callee, std::move(Result));
}

static Scalar copyByValue(Machine &M, const Value &Site,
                          AttributeSet Attributes, const Scalar &Original) {
  Type *Ty = Attributes.getByValType();
  uint64_t Size = M.Layout.getTypeAllocSize(Ty);
  Align Alignment = std::max(Attributes.getAlignment().valueOrOne(),
                             M.Layout.getABITypeAlign(Ty));
  Scalar Copy = M.allocate({Object::Kind::Stack, &Site, Size, Alignment});
  copyMemory(M, Copy, Original, Size, Overlap::Allowed);
  return Copy;
}

void enterFunction(Machine &M, const Function &Callee, Operands Arguments,
                   const CallBase *Site, bool Agrees) {
  // The copies are made first, so that a fault in them is the caller's.
  size_t Height = M.Objects.stackHeight();
  SmallVector<Lanes, 4> Passed(Arguments);
  for (auto [Index, Given] : enumerate(Passed)) {
    if (!Site && !Given.empty())
      M.Monitor.BasedOn.refresh(Given.front());
    bool IsFixed = Index < Callee.arg_size();
    AttributeSet Own =
        (IsFixed ? Callee.getAttributes() : Site->getAttributes())
            .getParamAttrs(Index);
    if (Own.hasAttribute(Attribute::ByVal))
      Given = {copyByValue(
          M, *(IsFixed ? cast<Value>(Callee.getArg(Index)) : cast<Value>(Site)),
          Own, Given.front())};
  }
  if (M.Monitor.Blocks.isManager(Callee))
    M.Monitor.Blocks.enter(Passed);
  const Contract *Attrs =
      M.Monitor.CallContracts.find(Agrees ? Site : nullptr, Callee);
  bool IsMonitored = Attrs && M.Monitor.enter(*Attrs, Passed, Height);
  Provenance VarArgs = 0;
  if (Site && Callee.isVarArg())
    VarArgs = Site->isMustTailCall() ? M.Top->VarArgs
                                     : packVarArgs(M, *Site, Callee, Passed);

  Frame *New =
      M.stopped() ? nullptr : M.pushFrame(Callee, Site ? M.PC - 1 : nullptr);
  if (!New)
    return;
  if (IsMonitored)
    M.Monitor.attach(*New);
  New->StackHeight = Height;
  New->VarArgs = VarArgs;
  // The handler for `ret` then leaves the call's attributes to leaveFunction().
  New->OfResult = &ValueAttributes::unchecked();
  for (auto [Parameter, Value] : zip(Callee.args(), Passed))
    M.write(Parameter, Value);
}

const CallBase &leaveForTailCall(Machine &M, const CallBase &Call) {
  const Op *Caller = M.Top->Call;
  if (!Caller || M.Monitor.isAttached(*M.Top))
    return Call; // NOLINT(bugprone-return-const-ref-from-parameter): it is IR.
  M.Objects.popTo(M.Top->StackHeight, M.Current);
  M.popFrame();
  M.PC = Caller + 1;
  return *cast<CallBase>(Caller->Source);
}

void leaveFunction(Machine &M, Lanes Result) {
  const Function &Callee = *M.Top->function();
  const Op *Call = M.Top->Call;
  enforceResultOf(M, M.Top->callSite(), Callee, Result);
  if (M.Monitor.isAttached(*M.Top))
    M.Monitor.leave(Exit::Return, Result);
  if (M.stopped())
    return;
  M.Objects.popTo(M.Top->StackHeight, M.Current);
  M.popFrame();
  if (!Call)
    return M.returnToHost(std::move(Result));
  M.PC = Call + 1;
  M.Current = Call->Source;
  const auto &Site = cast<CallBase>(*Call->Source);
  if (M.Coros.finishAwait(Site, Callee, Result))
    return;
  if (Site.getType() != Callee.getReturnType())
    Result =
        reinterpretRegister(M, Result, Callee.getReturnType(), Site.getType(),
                            Callee.hasRetAttribute(Attribute::SExt));
  if (M.Monitor.Blocks.isManager(Callee))
    M.Monitor.Blocks.leave(Site, Callee, Result);
  finishCall(M, Site, Callee, std::move(Result));
}

} // namespace irwhy::exec
