// Runs the program's threads, one at a time.
//
// The schedule must be fair, or a thread that spins would starve the one that
// it waits for. It should also be the same before and after optimization, or
// the two runs could differ through no fault of a pass. So it goes by what
// passes preserve. The running thread goes on until:
//
//   1. it blocks, sleeps or yields;
//   2. it has made a few hundred synchronizing operations: calls such as
//      pthread_mutex_lock, and atomic or volatile accesses; or
//   3. it has taken millions of steps with too few of those, as it does when it
//      spins on a plain variable.
//
// A new thread gives way at each of its first synchronizing operations. Without
// that, one thread would often end before the next has begun, and a lock that
// the runtime takes at both would order all that they do, and hide their races.
//
// The next thread that can run then takes over. Outcome::Schedule says how far
// the last two came into play, and so whether two runs can be compared. Other
// seeds switch more often, and to a thread at random.
//
// Memory is sequentially consistent: a load sees the latest store, whatever its
// ordering. An ordering that is too weak shows as a data race.
//
// The program's clock stands still while threads compute, and moves on at each
// preemption if one is waiting for it. When all threads wait, it jumps to the
// first deadline.

#ifndef IRWHY_EXEC_THREADS_SCHEDULER_H
#define IRWHY_EXEC_THREADS_SCHEDULER_H

#include "exec/Run.h"
#include "exec/threads/Thread.h"
#include <deque>

namespace irwhy::exec {

class Machine;

/// What a blocked thread waits for.
struct Wait {
  /// It must change nothing. Null if only Scheduler::wake() ends the wait.
  function_ref<bool()> IsReady = nullptr;
  /// In libc::State::Microseconds.
  std::optional<uint64_t> Deadline = {};
  /// The address that wake() must be given, if any.
  uint64_t Queue = 0;
  /// For a deadlock's report: "a mutex", and who holds it, if anyone does.
  StringRef For = {};
  function_ref<const Thread *()> Holder = nullptr;
};

class Scheduler {
public:
  static constexpr size_t MaxLiveThreads = 2048;

  explicit Scheduler(Machine &M);
  ~Scheduler();

  /// Leaves only a new main thread.
  void reset();
  /// Abandons the threads that are left. The machine must have stopped.
  void endAll();

  Thread &current() { return *Current; }
  /// By number, those that have ended too.
  std::deque<Thread> &threads() { return All; }
  /// All but the main one.
  bool haveOthersEnded() const;
  const ScheduleSummary &summary() const { return Summary; }

  /// Starts a thread that runs \p Body, which calls into the program with
  /// Machine::callFromHost(). Null, and stops the run, if there are too many.
  Thread *start(std::function<void()> Body);
  /// Blocks until \p Other has ended, and acquires all that it did.
  void join(Thread &Other);

  /// Returns false at the deadline, or if the run has stopped.
  bool block(const Wait &Until);
  /// Ends the waits in \p Queue, oldest first. Returns the threads.
  SmallVector<Thread *> wake(uint64_t Queue, size_t MaxThreads = SIZE_MAX);
  void yield();
  /// Before the program ends, as its other threads may be running still.
  void giveLastTurns();

  /// Must precede each synchronizing operation. Other threads may run first.
  void beforeSynchronizing();
  /// Notes that the program does something whose order among threads shows.
  void noteOrderMatters();
  /// The run loop calls this every few thousand steps. Returns whether other
  /// threads have run.
  bool checkSteps(uint64_t StepsSoFar);

  /// Whether no other thread will run unless this one wakes it.
  bool runsAlone();
  uint64_t countSwitches() const { return Switches; }

private:
  /// What a thread has only until it ends.
  struct LiveThread;

  LiveThread &addLive(Thread &New);
  ClockIndex findFreeIndex();
  void runThread(const std::function<void()> &Body);
  bool canRun(const LiveThread &Each) const;
  LiveThread *findRunnable();
  LiveThread &pickNext();
  void switchTo(LiveThread &Next);
  void startSlice();
  const Wait *findFirstTimed() const;
  void preempt(uint64_t Microseconds);
  void stopAtDeadlock();

  Machine &M;
  std::deque<Thread> All;
  /// In the order in which they take turns. The main thread is first.
  std::vector<std::unique_ptr<LiveThread>> Live;
  LiveThread *Running = nullptr;
  Thread *Current = nullptr;
  /// A thread cannot free the stack that it runs on, so the next one does.
  std::unique_ptr<LiveThread> JustEnded;
  /// For each ClockIndex, the last thread to have it.
  SmallVector<const Thread *, 0> IndexOwners;

  std::minstd_rand Random;
  /// What is left of the running thread's turn.
  uint64_t OperationsLeft = 0, StepsLeft = 0;
  uint64_t StepsAtLastCheck = 0, WritesAtStart = 0;
  uint64_t Switches = 0, Waits = 0;
  ScheduleSummary Summary;
};

} // namespace irwhy::exec

#endif
