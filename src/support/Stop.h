// Stopping early: at `--max-time`, at Ctrl-C and at SIGTERM.
//
// A stop never returns to the work that it cuts short. A signal only makes it
// due. The next poll() then ends the children, reports what was settled before,
// and ends the process. So no code ever sees a run that was cut short or a
// child that was ended for time, and none can mistake either for a result.
//
// The program's `operator new` polls, which covers LLVM's code as well as ours,
// and so does each wait for a child or for input. Only a long loop that does
// none of these has to poll by itself.
//
// Until enable() is called, poll() always returns.

#ifndef IRWHY_SUPPORT_STOP_H
#define IRWHY_SUPPORT_STOP_H

#include "support/LLVM.h"
#include <chrono>
#include <csignal>
#include <functional>

namespace irwhy::stop {

using Clock = std::chrono::steady_clock;

/// \p Report is called at a stop, and ends the process.
void enable(std::function<void()> Report);
/// From now on no stop is carried out, since the answer is complete.
void disable();

void setTimeLimit(double Seconds);
/// For tests: a stop is due at the \p Count-th poll() from now.
void setPollLimit(uint64_t Count);
/// The far future if there is no limit.
Clock::time_point deadline();
/// The signal that has asked for a stop, or zero.
int requestedBy();

namespace detail {
extern volatile std::sig_atomic_t IsDue;
void carryOut();
} // namespace detail

/// Does not return if a stop is due. It costs one load otherwise.
inline void poll() {
  if (detail::IsDue) [[unlikely]]
    detail::carryOut();
}

/// Polls until a read of \p FD would not block.
void waitForInput(int FD);

/// While one lives, poll() returns. It is for a short change that must be made
/// whole or not at all.
class Deferred {
public:
  Deferred();
  Deferred(const Deferred &) = delete;
  ~Deferred();
};

/// A stop runs no destructor. It runs the action of each of these that is on
/// the stack, once the children have ended and before the report.
class Cleanup {
public:
  explicit Cleanup(std::function<void()> Action);
  Cleanup(const Cleanup &) = delete;
  ~Cleanup();

private:
  friend void detail::carryOut();

  std::function<void()> Action;
  Cleanup *Outer;
};

/// While one lives, the signals that end irwhy wait.
class SignalsBlocked {
public:
  SignalsBlocked();
  SignalsBlocked(const SignalsBlocked &) = delete;
  ~SignalsBlocked();

private:
  sigset_t Before;
};

/// In a new child, which has no report to give: those signals now end it and
/// its own children, at once unless it has a Cleanup.
void enterChild();

/// Ends the children, and then this process by \p Signal. A signal handler may
/// call it.
void endBySignal(int Signal);

} // namespace irwhy::stop

#endif
