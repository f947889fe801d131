// The calls of <signal.h>.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Signals.h"
#include "exec/libc/State.h"
#include "exec/threads/Scheduler.h"
#include <ratio>

using namespace llvm;

namespace irwhy::exec::kernel {

static bool isSignal(int64_t Number) {
  return Number >= 1 && Number <= LastSignal &&
         !(bitOfSignal(Number) & ReservedSignals);
}

//--- Sending and waiting.

/// The signal is the last argument. Returns the error.
static int sendTo(const Call &C, std::optional<uint64_t> Thread) {
  int64_t Signal = C.signedAt(C.Fixed.size() - 1);
  if (Thread >= C.M.Threads.threads().size())
    return ESRCH;
  if (Signal != 0 && !isSignal(Signal))
    return EINVAL;
  C.interact();
  if (Signal != 0 && requireHostABI(C))
    sendSignal(C.M, {int(Signal), Thread ? SI_TKILL : SI_USER, Thread});
  return 0;
}

static Scalar sendInProcess(const Call &C, uint64_t Process,
                            std::optional<uint64_t> Thread) {
  if (Process != 0 && Process != ProcessId)
    C.M.unsupported("a signal to another process");
  int Errno = sendTo(C, Thread);
  return Errno ? C.fail(Errno) : number(0);
}

/// Returns the seconds that were left of the last one.
static Scalar setAlarm(const Call &C) {
  C.interact();
  uint64_t Now = C.M.Libc.Microseconds, Old = C.M.Libc.Alarm.value_or(Now);
  C.M.Libc.Alarm.reset();
  if (!C.isNull(0))
    C.M.Libc.Alarm = Now + (C.size(0) * std::micro::den);
  return number(int64_t(divideCeil(Old - std::min(Old, Now), std::micro::den)));
}

static uint64_t setAt(const Call &C, const Scalar &Pointer) {
  return requireHostABI(C) ? C.integerAt(Pointer, 64) : 0;
}

static Scalar acceptSignal(const Call &C) {
  if (uint64_t Set = setAt(C, C[0]); waitForSignal(C, Set))
    C.putInteger(C[1], 32, takePending(C.M, Set)->Number);
  return number(0);
}

static Scalar suspend(const Call &C, uint64_t Mask) {
  uint64_t Before = blockedSignals(C.M), Ending = ~Mask;
  for (int Signal = 1; Signal <= LastSignal; ++Signal)
    if (isIgnored(C.M, Signal))
      Ending &= ~bitOfSignal(Signal);
  if (waitForSignal(C, Ending))
    setBlockedSignals(C.M, Mask);
  if (!C.M.stopped())
    setBlockedSignals(C.M, Before);
  return C.fail(EINTR);
}

//--- Actions.

static bool canCatch(int64_t Signal) {
  return isSignal(Signal) && !(bitOfSignal(Signal) & Unblockable);
}

static void setAction(const Call &C, const SignalAction &New) {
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
      {"raise", "i:i",
       [](In C) { return sendInProcess(C, 0, C.M.Threads.current().Number); }},
      {"kill", "i:ii", [](In C) { return sendInProcess(C, C.size(0), {}); }},
      {"tgkill", "i:iii",
       [](In C) { return sendInProcess(C, C.size(0), C.size(1) - ProcessId); }},
      {"pthread_kill", "i:zi",
       [](In C) { return number(sendTo(C, C.size(0) - 1)); }},
      {"alarm", "i:i", setAlarm},
      {"sigprocmask", "i:ipp",
       [](In C) { return changeMask(C) ? C.fail(EINVAL) : number(0); }},
      {"pthread_sigmask", "i:ipp", [](In C) { return number(changeMask(C)); }},
      {"sigpending", "i:p",
       [](In C) {
         C.interact(/*ChangesState=*/false);
         return putStruct(C, C[0],
                          pendingSignals(C.M, C.M.Threads.current().Number));
       }},
      {"sigwait", "i:pp", acceptSignal},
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
