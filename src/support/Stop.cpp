#include "support/Stop.h"
#include "support/Child.h"
#include "support/Progress.h"
#include <atomic>
#include <poll.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace irwhy::stop {

volatile std::sig_atomic_t detail::IsDue;

namespace {

constexpr int EndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

struct StopState {
  /// Empty unless stops are enabled.
  std::function<void()> Report;
  unsigned Deferrals = 0;
  std::atomic<Cleanup *> Innermost = nullptr;
  Clock::time_point Deadline = Clock::time_point::max();
  std::atomic<uint64_t> PollsLeft = 0;
  std::atomic<int> Signal = 0;
  Clock::time_point SignalledAt;
};

StopState &state() {
  static StopState Only;
  return Only;
}

void makeDue(int) {
  state().PollsLeft = 0;
  detail::IsDue = true;
}

void request(int Signal) {
  // `timeout` signals its child and then the whole group, which is one request.
  constexpr auto SameRequest = 100ms;
  if (!state().Signal) {
    state().Signal = Signal;
    state().SignalledAt = Clock::now();
    makeDue(Signal);
  } else if (Clock::now() - state().SignalledAt > SameRequest) {
    endBySignal(Signal);
  }
}

/// A signal that is ignored stays so, as under `nohup`.
void handle(int Signal, void (*Handler)(int)) {
  if (signal(Signal, Handler) == SIG_IGN)
    signal(Signal, SIG_IGN);
}

} // namespace

void enable(std::function<void()> Report) {
  state().Report = std::move(Report);
  for (int Signal : EndingSignals)
    handle(Signal,
           Signal == SIGINT || Signal == SIGTERM ? request : endBySignal);
}

void disable() { ++state().Deferrals; }

void setTimeLimit(double Seconds) {
  auto Limit = std::chrono::duration_cast<std::chrono::nanoseconds>(
      std::chrono::duration<double>(Seconds));
  state().Deadline = Clock::now() + Limit;

  // The progress line has SIGALRM. No child inherits a timer.
  signal(SIGRTMIN, makeDue);
  sigevent Event{};
  Event.sigev_notify = SIGEV_SIGNAL;
  Event.sigev_signo = SIGRTMIN;
  itimerspec Once{
      .it_interval = {},
      .it_value = {.tv_sec = Limit / 1s, .tv_nsec = (Limit % 1s).count()}};
  if (timer_t Timer = nullptr; timer_create(CLOCK_MONOTONIC, &Event, &Timer) ||
                               timer_settime(Timer, 0, &Once, nullptr))
    reportFatalUsageError("cannot start a timer for `--max-time`");
}

void setPollLimit(uint64_t Count) {
  state().PollsLeft = Count;
  detail::IsDue = true;
}

Clock::time_point deadline() { return state().Deadline; }
int requestedBy() { return state().Signal; }

void detail::carryOut() {
  if (state().Deferrals || !state().Report)
    return;
  if (uint64_t Left = state().PollsLeft; Left > 1) {
    // A signal may have cleared it meanwhile.
    state().PollsLeft.compare_exchange_strong(Left, Left - 1);
    return;
  }
  disable();
  endChildren();
  for (Cleanup *Each = state().Innermost; Each; Each = Each->Outer)
    Each->Action();
  state().Report();
  llvm_unreachable("the report ends the process");
}

void waitForInput(int FD) {
  // A signal that comes just before the wait does not interrupt it.
  constexpr int Milliseconds = 100;
  pollfd Source{FD, POLLIN, 0};
  for (int Ready = 0; Ready == 0 || (Ready < 0 && errno == EINTR);
       Ready = ::poll(&Source, 1, Milliseconds))
    poll();
}

Deferred::Deferred() { ++state().Deferrals; }
Deferred::~Deferred() { --state().Deferrals; }

Cleanup::Cleanup(std::function<void()> Action)
    : Action(std::move(Action)), Outer(state().Innermost.exchange(this)) {}

Cleanup::~Cleanup() { state().Innermost = Outer; }

SignalsBlocked::SignalsBlocked() {
  sigset_t Signals;
  sigemptyset(&Signals);
  for (int Signal : EndingSignals)
    sigaddset(&Signals, Signal);
  sigprocmask(SIG_BLOCK, &Signals, &Before);
}

SignalsBlocked::~SignalsBlocked() {
  sigprocmask(SIG_SETMASK, &Before, nullptr);
}

void enterChild() {
  state().Report = [] { endBySignal(requestedBy()); };
  state().Deferrals = 0;
  state().Innermost = nullptr;
  state().Signal = 0;
  detail::IsDue = false;
  // A pass that hangs may never poll.
  auto End = [](int Signal) {
    state().Innermost ? request(Signal) : endBySignal(Signal);
  };
  for (int Signal : EndingSignals)
    handle(Signal, End);
  // Its parent ends it with this one.
  signal(SIGTERM, End);
}

void endBySignal(int Signal) {
  if (!isInChild())
    progress::hide();
  endChildren();
  signal(Signal, SIG_DFL);
  raise(Signal);
}

} // namespace irwhy::stop
