// Signals. None comes from outside, so each is delivered inside the call that
// sends it or unblocks it, and its handler runs as that call's callback.
//
// A set of signals is the first 64 bits of a `sigset_t`. Signal N is bit N - 1.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/libc/State.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"

using namespace llvm;

namespace irwhy::exec::kernel {

constexpr uint64_t bitOfSignal(int64_t Signal) {
  return uint64_t(1) << (Signal - 1);
}
constexpr int LastSignal = 64;
constexpr uint64_t Unblockable = bitOfSignal(SIGKILL) | bitOfSignal(SIGSTOP);
/// glibc keeps these for its threads.
constexpr uint64_t ReservedSignals = bitOfSignal(32) | bitOfSignal(33);
/// SIG_DFL and SIG_IGN.
constexpr uint64_t DefaultAction = 0, IgnoreAction = 1;

static bool isSignal(int64_t Number) {
  return Number >= 1 && Number <= LastSignal &&
         !(bitOfSignal(Number) & ReservedSignals);
}

static ThreadSignals &ownSignals(Machine &M) { return stateOf(M).Signals; }

static SignalAction &actionOf(Machine &M, int Signal) {
  SignalAction Default = {Scalar::integer(M.pointerWidth(), DefaultAction)};
  return stateOf(M).Actions.try_emplace(Signal, Default).first->second;
}

bool hasSignalHandler(Machine &M, int Signal) {
  return M.Libc.Kernel && actionOf(M, Signal).Handler.low() > IgnoreAction;
}

static bool isIgnored(Machine &M, int Signal) {
  uint64_t Handler = actionOf(M, Signal).Handler.low();
  return Handler == IgnoreAction ||
         (Handler == DefaultAction &&
          is_contained({SIGCHLD, SIGCONT, SIGURG, SIGWINCH}, Signal));
}

//--- Delivery.

static siginfo_t describeSignal(PendingSignal Sent) {
  siginfo_t Info = {};
  Info.si_signo = Sent.Number;
  Info.si_code = Sent.Code;
  Info.si_pid = ProcessId;
  Info.si_uid = UserId;
  return Info;
}

static void callHandler(Machine &M, const Function &Handler,
                        PendingSignal Sent) {
  SmallVector<Lanes, 3> Arguments;
  for (const Argument &Parameter : Handler.args()) {
    Type *Ty = Parameter.getType();
    unsigned Index = Parameter.getArgNo();
    if (Index == 0 && Ty->isIntegerTy()) {
      Arguments.push_back(
          {Scalar::integer(Ty->getIntegerBitWidth(), Sent.Number)});
    } else if (Index == 1 && Ty->isPointerTy() && hasHostABI(M)) {
      Arguments.push_back({M.allocate(
          {Object::Kind::Stack, &Parameter, sizeof(siginfo_t), Align(8)})});
      writeBytes(M, Arguments.back().front(), bytesOf(describeSignal(Sent)));
    } else if (Index == 2 && Ty->isPointerTy()) {
      // There are no registers to show in a `ucontext_t`.
      Arguments.push_back({M.allocate({Object::Kind::External, &Parameter})});
    } else {
      return M.unsupported("a signal handler of the type that " +
                           operandName(Handler) + " has");
    }
  }
  M.callFromHost(Handler, Arguments);
}

static void deliver(Machine &M, PendingSignal Sent) {
  SignalAction Action = actionOf(M, Sent.Number);
  if (isIgnored(M, Sent.Number))
    return;
  if (Action.Handler.low() == DefaultAction) {
    if (is_contained({SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU}, Sent.Number))
      M.unsupported("a signal that stops the program until it is continued");
    return M.endBySignal(Sent.Number);
  }
  const Function *Handler = resolveCallee(M, Action.Handler);
  if (!Handler)
    return;
  if (Action.Flags & SA_RESETHAND)
    actionOf(M, Sent.Number).Handler =
        Scalar::integer(M.pointerWidth(), DefaultAction);
  uint64_t Before = blockedSignals(M);
  size_t Height = M.Objects.stackHeight();
  ownSignals(M).Blocked |=
      Action.Mask | (Action.Flags & SA_NODEFER ? 0 : bitOfSignal(Sent.Number));
  callHandler(M, *Handler, Sent);
  // After a longjmp out of the handler, the signal stays blocked.
  if (M.stopped())
    return;
  M.Objects.popTo(Height, M.Current);
  ownSignals(M).Blocked = Before;
}

/// Takes the lowest pending signal that is in \p Set.
static std::optional<PendingSignal> takePending(Machine &M, uint64_t Set) {
  std::vector<PendingSignal> &All = stateOf(M).Pending;
  auto First = find_if(
      All, [&](PendingSignal Each) { return Set & bitOfSignal(Each.Number); });
  if (First == All.end())
    return std::nullopt;
  PendingSignal Taken = *First;
  All.erase(First);
  M.Objects.refund(sizeof(Taken));
  return Taken;
}

static uint64_t pendingSignals(Machine &M) {
  uint64_t Set = 0;
  for (PendingSignal Each : stateOf(M).Pending)
    Set |= bitOfSignal(Each.Number);
  return Set;
}

static void deliverPending(Machine &M) {
  while (!M.stopped())
    if (std::optional<PendingSignal> Next = takePending(M, ~blockedSignals(M)))
      deliver(M, *Next);
    else
      break;
}

void sendSignal(Machine &M, int Signal, int Code) {
  // Only real-time signals are queued more than once.
  std::vector<PendingSignal> &All = stateOf(M).Pending;
  if ((Signal >= 32 || !(pendingSignals(M) & bitOfSignal(Signal))) &&
      M.charge(sizeof(PendingSignal)))
    All.insert(
        std::ranges::upper_bound(All, Signal, {}, &PendingSignal::Number),
        {Signal, Code});
  deliverPending(M);
}

void handleAbort(Machine &M) {
  if (!hasSignalHandler(M, SIGABRT))
    return;
  ownSignals(M).Blocked &= ~bitOfSignal(SIGABRT);
  sendSignal(M, SIGABRT, SI_TKILL);
}

uint64_t blockedSignals(Machine &M) { return ownSignals(M).Blocked; }

void setBlockedSignals(Machine &M, uint64_t Mask) {
  ownSignals(M).Blocked = Mask & ~Unblockable;
  deliverPending(M);
}

//--- Sending and waiting.

/// The signal is the last argument.
static Scalar sendToSelf(const Call &C, bool IsSelf, int Code) {
  int64_t Signal = C.signedAt(C.Fixed.size() - 1);
  if (!IsSelf)
    C.M.unsupported("a signal to another process or thread");
  if (Signal != 0 && !isSignal(Signal))
    return C.fail(EINVAL);
  C.interact();
  if (Signal != 0 && requireHostABI(C))
    sendSignal(C.M, int(Signal), Code);
  return number(0);
}

static uint64_t setAt(const Call &C, const Scalar &Pointer) {
  return requireHostABI(C) ? C.integerAt(Pointer, 64) : 0;
}

static Scalar waitForSignal(const Call &C) {
  uint64_t Set = setAt(C, C[0]);
  C.interact();
  if (C.waitUntil([&] { return pendingSignals(C.M) & Set; }))
    C.putInteger(C[1], 32, takePending(C.M, Set)->Number);
  return number(0);
}

static Scalar suspend(const Call &C, uint64_t Mask) {
  uint64_t Before = blockedSignals(C.M);
  C.interact();
  if (C.waitUntil([&] { return pendingSignals(C.M) & ~Mask; }))
    setBlockedSignals(C.M, Mask);
  if (!C.M.stopped())
    setBlockedSignals(C.M, Before);
  return C.fail(EINTR);
}

//--- Actions.

static bool canCatch(int64_t Signal) {
  return isSignal(Signal) && !(bitOfSignal(Signal) & Unblockable);
}

static void setAction(const Call &C, SignalAction New) {
  int Signal = int(C.signedAt(0));
  C.interact();
  actionOf(C.M, Signal) = {withUnknownBase(New.Handler),
                           New.Mask & ~Unblockable, New.Flags};
  while (isIgnored(C.M, Signal) && takePending(C.M, bitOfSignal(Signal)))
    ;
}

template <unsigned Flags> static Scalar setHandler(const Call &C) {
  if (!canCatch(C.signedAt(0)) || C[1].Bits.isAllOnes()) {
    C.fail(EINVAL);
    return {APInt::getAllOnes(C.M.pointerWidth())};
  }
  Scalar Old = actionOf(C.M, int(C.signedAt(0))).Handler;
  setAction(C, {C[1], Flags & SA_NODEFER ? 0 : bitOfSignal(C.signedAt(0)),
                int(Flags)});
  return Old;
}

static Scalar exchangeAction(const Call &C) {
  // The system call's struct is a handler, flags, a restorer and a mask.
  bool IsRaw = C.isSystemCall();
  uint64_t Size = IsRaw ? 32 : sizeof(struct sigaction),
           FlagsAt = IsRaw ? 8 : offsetof(struct sigaction, sa_flags),
           MaskAt = IsRaw ? 24 : offsetof(struct sigaction, sa_mask);
  if (!requireHostABI(C) ||
      !(C.isNull(1) ? isSignal(C.signedAt(0)) : canCatch(C.signedAt(0))))
    return C.fail(EINVAL);
  C.interact(/*ChangesState=*/false);
  SignalAction Old = actionOf(C.M, int(C.signedAt(0)));
  if (!C.isNull(1))
    setAction(C, {C.pointerAt(C[1]), setAt(C, offsetBy(C[1], MaskAt)),
                  int(C.integerAt(offsetBy(C[1], FlagsAt), 32))});
  if (!C.isNull(2)) {
    writeBytes(C.M, C[2], std::string(Size, '\0'));
    C.putPointer(C[2], Old.Handler);
    C.putInteger(offsetBy(C[2], MaskAt), 64, Old.Mask);
    C.putInteger(offsetBy(C[2], FlagsAt), 32, Old.Flags);
  }
  return number(0);
}

/// It is only kept: every handler runs on the thread's own stack.
static Scalar exchangeStack(const Call &C) {
  constexpr uint64_t MinSize = 2048;
  C.interact();
  ThreadSignals Old = ownSignals(C.M);
  if (!C.isNull(0)) {
    bool Disables = fieldAt(C, C[0], &stack_t::ss_flags) == SS_DISABLE;
    uint64_t Size = Disables ? 0 : fieldAt(C, C[0], &stack_t::ss_size);
    if (!Disables && Size < MinSize)
      return C.fail(ENOMEM);
    ownSignals(C.M).StackSize = Size;
    if (!Disables)
      ownSignals(C.M).StackStart = withUnknownBase(C.pointerAt(C[0]));
  }
  if (!C.isNull(1)) {
    C.putPointer(C[1], Old.StackSize ? Old.StackStart : C.null());
    C.putInteger(addressOfField(C, C[1], &stack_t::ss_flags), 32,
                 Old.StackSize ? 0 : SS_DISABLE);
    C.putInteger(addressOfField(C, C[1], &stack_t::ss_size), 64, Old.StackSize);
  }
  return number(0);
}

//--- Sets and masks.

/// Returns the error.
static int changeMask(const Call &C) {
  uint64_t Old = blockedSignals(C.M), New = Old;
  if (!C.isNull(1)) {
    int64_t How = C.signedAt(0);
    if (!is_contained({SIG_BLOCK, SIG_UNBLOCK, SIG_SETMASK}, How))
      return EINVAL;
    uint64_t Set = setAt(C, C[1]) & ~ReservedSignals;
    New = How == SIG_BLOCK ? Old | Set : How == SIG_UNBLOCK ? Old & ~Set : Set;
  }
  C.interact(/*ChangesState=*/New != Old);
  if (!C.isNull(2))
    putStruct(C, C[2], Old);
  setBlockedSignals(C.M, New);
  return 0;
}

static Scalar putSet(const Call &C, uint64_t Set) {
  putStruct(C, C[0], sigset_t{});
  return putStruct(C, C[0], Set);
}

template <bool Adds> static Scalar changeSet(const Call &C) {
  if (!isSignal(C.signedAt(1)))
    return C.fail(EINVAL);
  uint64_t Set = setAt(C, C[0]), Bit = bitOfSignal(C.signedAt(1));
  return putStruct(C, C[0], Adds ? Set | Bit : Set & ~Bit);
}

static Scalar testSet(const Call &C) {
  if (C.signedAt(1) < 1 || C.signedAt(1) > LastSignal)
    return C.fail(EINVAL);
  return number((setAt(C, C[0]) & bitOfSignal(C.signedAt(1))) != 0);
}

ArrayRef<Model> signalModels() {
  static constexpr Model Table[] = {
      {"signal", "p:ip", setHandler<SA_RESTART>},
      {"__sysv_signal", "p:ip", setHandler<SA_RESETHAND | SA_NODEFER>},
      {"sigaction", "i:ipp", exchangeAction},
      {"sigaltstack", "i:pp", exchangeStack},
      {"raise", "i:i", [](In C) { return sendToSelf(C, true, SI_TKILL); }},
      {"kill", "i:ii",
       [](In C) {
         return sendToSelf(C, C.isNull(0) || C.size(0) == ProcessId, SI_USER);
       }},
      {"tgkill", "i:iii",
       [](In C) {
         return sendToSelf(C, C.size(0) == ProcessId && C.size(1) == ProcessId,
                           SI_TKILL);
       }},
      {"sigprocmask", "i:ipp",
       [](In C) { return changeMask(C) ? C.fail(EINVAL) : number(0); }},
      {"pthread_sigmask", "i:ipp", [](In C) { return number(changeMask(C)); }},
      {"sigpending", "i:p",
       [](In C) {
         C.interact(/*ChangesState=*/false);
         return putStruct(C, C[0], pendingSignals(C.M));
       }},
      {"sigwait", "i:pp", waitForSignal},
      {"sigsuspend", "i:p", [](In C) { return suspend(C, setAt(C, C[0])); }},
      {"pause", "i:", [](In C) { return suspend(C, blockedSignals(C.M)); }},
      {"sigemptyset", "i:p", [](In C) { return putSet(C, 0); }},
      {"sigfillset", "i:p", [](In C) { return putSet(C, ~ReservedSignals); }},
      {"sigaddset", "i:pi", changeSet<true>},
      {"sigdelset", "i:pi", changeSet<false>},
      {"sigismember", "i:pi", testSet},
      {"__libc_current_sigrtmin", "i:", [](In) { return number(34); }},
      {"__libc_current_sigrtmax", "i:", [](In) { return number(LastSignal); }},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
