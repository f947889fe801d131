// Signals. None comes from outside, so each is delivered inside the call that
// sends it, unblocks it or waits for it. Its handler is that call's callback.
//
// A set of signals is the first 64 bits of a `sigset_t`. Signal N is bit N - 1.

#ifndef IRWHY_EXEC_KERNEL_SIGNALS_H
#define IRWHY_EXEC_KERNEL_SIGNALS_H

#include "exec/kernel/State.h"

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

/// Those of the running thread.
ThreadSignals &ownSignals(Machine &M);
SignalAction &actionOf(Machine &M, int Signal);
bool isIgnored(Machine &M, int Signal);

/// Delivers it now, unless it is blocked.
void sendSignal(Machine &M, PendingSignal Sent);
/// Sends it to the running thread.
void raiseSignal(Machine &M, int Signal, int Code = SI_TKILL);
/// Those that the thread with this number could take.
uint64_t pendingSignals(Machine &M, unsigned Thread);
/// Takes the lowest of \p Set that is pending for the running thread.
std::optional<PendingSignal> takePending(Machine &M, uint64_t Set);
/// Returns false if the run has stopped before one of \p Set is pending.
bool waitForSignal(const Call &C, uint64_t Set);

} // namespace irwhy::exec::kernel

#endif
