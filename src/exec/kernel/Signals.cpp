#include "exec/kernel/Signals.h"
#include "exec/kernel/ABI.h"
#include "exec/libc/State.h"
#include "exec/semantics/Semantics.h"
#include "exec/threads/RaceDetector.h"
#include "exec/threads/Scheduler.h"
#include "ir/Print.h"

using namespace llvm;

namespace irwhy::exec::kernel {

ThreadSignals &ownSignals(Machine &M) {
  return stateOf(M).Signals[M.Threads.current().Number];
}

void inheritSignalMask(Machine &M, unsigned NewThread) {
  if (M.Libc.Kernel && blockedSignals(M))
    stateOf(M).Signals[NewThread].Blocked = blockedSignals(M);
}

SignalAction &actionOf(Machine &M, int Signal) {
  SignalAction Default = {Scalar::integer(M.pointerWidth(), DefaultAction)};
  return stateOf(M).Actions.try_emplace(Signal, Default).first->second;
}

bool hasSignalHandler(Machine &M, int Signal) {
  return M.Libc.Kernel && actionOf(M, Signal).Handler.low() > IgnoreAction;
}

bool isIgnored(Machine &M, int Signal) {
  uint64_t Handler = actionOf(M, Signal).Handler.low();
  return Handler == IgnoreAction ||
         (Handler == DefaultAction &&
          is_contained({SIGCHLD, SIGCONT, SIGURG, SIGWINCH}, Signal));
}

static siginfo_t describeSignal(const PendingSignal &Sent) {
  siginfo_t Info = {};
  Info.si_signo = Sent.Number;
  Info.si_code = Sent.Code;
  Info.si_pid = ProcessId;
  Info.si_uid = UserId;
  return Info;
}

static void callHandler(Machine &M, const Function &Handler,
                        const PendingSignal &Sent) {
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

static void deliver(Machine &M, const PendingSignal &Sent) {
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

static bool isFor(const PendingSignal &Sent, unsigned Thread) {
  return Sent.Thread.value_or(Thread) == Thread;
}

std::optional<PendingSignal> takePending(Machine &M, uint64_t Set) {
  std::vector<PendingSignal> &All = stateOf(M).Pending;
  auto First = find_if(All, [&](const PendingSignal &Each) {
    return (Set & bitOfSignal(Each.Number)) &&
           isFor(Each, M.Threads.current().Number);
  });
  if (First == All.end())
    return std::nullopt;
  PendingSignal Taken = *First;
  All.erase(First);
  M.Objects.refund(sizeof(Taken));
  M.Races.acquire(Taken.Released);
  return Taken;
}

uint64_t pendingSignals(Machine &M, unsigned Thread) {
  uint64_t Set = 0;
  for (const PendingSignal &Each : stateOf(M).Pending)
    if (isFor(Each, Thread))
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

/// Whether \p Sent would go to a thread that is in the middle of something.
static bool interruptsAnother(Machine &M, const PendingSignal &Sent) {
  auto Takes = [&](const Thread &Each) {
    return !Each.HasEnded && isFor(Sent, Each.Number) &&
           !(stateOf(M).Signals[Each.Number].Blocked &
             bitOfSignal(Sent.Number));
  };
  auto Awaits = [&](const Thread &Each) {
    return isFor(Sent, Each.Number) &&
           (stateOf(M).Signals[Each.Number].Awaited & bitOfSignal(Sent.Number));
  };
  return !Takes(M.Threads.current()) && none_of(M.Threads.threads(), Awaits) &&
         any_of(M.Threads.threads(), Takes);
}

void sendSignal(Machine &M, PendingSignal Sent) {
  if (interruptsAnother(M, Sent))
    return hasSignalHandler(M, Sent.Number)
               ? M.unsupported(
                     "a signal whose handler interrupts another thread")
               : deliver(M, Sent);
  // Only real-time signals are queued more than once.
  std::vector<PendingSignal> &All = stateOf(M).Pending;
  bool IsQueued =
      Sent.Number >= 32 || none_of(All, [&](const PendingSignal &Each) {
        return Each.Number == Sent.Number && Each.Thread == Sent.Thread;
      });
  M.Races.release(Sent.Released);
  if (IsQueued && M.charge(sizeof(Sent)))
    All.insert(
        std::ranges::upper_bound(All, Sent.Number, {}, &PendingSignal::Number),
        Sent);
  deliverPending(M);
}

void raiseSignal(Machine &M, int Signal, int Code) {
  sendSignal(M, {Signal, Code, M.Threads.current().Number});
}

bool waitForSignal(const Call &C, uint64_t Set) {
  Machine &M = C.M;
  unsigned Own = M.Threads.current().Number;
  C.interact();
  ownSignals(M).Awaited = Set;
  auto IsPending = [&] { return pendingSignals(M, Own) & Set; };
  while (!M.stopped() && !C.waitUntil(IsPending, M.Libc.Alarm)) {
    if (!M.Libc.Alarm || *M.Libc.Alarm > M.Libc.Microseconds)
      continue;
    M.Libc.Alarm.reset();
    if (Set & bitOfSignal(SIGALRM))
      stateOf(M).Pending.push_back({SIGALRM, SI_KERNEL});
    else
      sendSignal(M, {SIGALRM, SI_KERNEL});
  }
  ownSignals(M).Awaited = 0;
  return !M.stopped();
}

void handleAbort(Machine &M) {
  if (!hasSignalHandler(M, SIGABRT))
    return;
  ownSignals(M).Blocked &= ~bitOfSignal(SIGABRT);
  raiseSignal(M, SIGABRT);
}

uint64_t blockedSignals(Machine &M) { return ownSignals(M).Blocked; }

void setBlockedSignals(Machine &M, uint64_t Mask) {
  ownSignals(M).Blocked = Mask & ~Unblockable;
  deliverPending(M);
}

} // namespace irwhy::exec::kernel
