#include "exec/threads/Scheduler.h"
#include "exec/Machine.h"
#include "exec/threads/Context.h"
#include "exec/threads/Deadlock.h"
#include "exec/threads/Fiber.h"
#include "exec/threads/RaceDetector.h"

using namespace llvm;

namespace irwhy::exec {

/// More than a runtime needs to start a thread.
constexpr unsigned ShortTurnsOfNewThread = 128;

struct Scheduler::LiveThread {
  unsigned Number = 0;
  std::unique_ptr<Fiber> Host;
  /// Empty while it runs.
  ThreadContext Saved;
  /// Null unless it is blocked.
  const Wait *Until = nullptr;
  /// Orders the waits in a queue.
  uint64_t WaitNumber = 0;
  unsigned ShortTurnsLeft = 0;
};

Scheduler::Scheduler(Machine &M) : M(M) {}
Scheduler::~Scheduler() = default;

void Scheduler::reset() {
  Summary = {.Seed = M.options().ScheduleSeed};
  // One function is run many times, and cannot start a thread.
  if (M.Harness && Running)
    return;
  All.assign(1, {});
  All[0].Clock.advance(0);
  All[0].Start = All[0].now();
  IndexOwners = {&All[0]};
  Live.clear();
  Current = &All.front();
  Running = &addLive(*Current);
  Running->Host = std::make_unique<Fiber>();
  Random.seed(Summary.Seed + 1);
  Switches = StepsAtLastCheck = 0;
}

Scheduler::LiveThread &Scheduler::addLive(Thread &New) {
  LiveThread &Added = *Live.emplace_back(std::make_unique<LiveThread>());
  Added.Number = New.Number;
  Added.Saved.DepthLeft = M.options().Limit.StackDepth;
  return Added;
}

ClockIndex Scheduler::findFreeIndex() {
  for (auto [Index, Owner] : enumerate(IndexOwners))
    if (Owner->HasEnded && current().Clock.follows(Owner->now()))
      return Index;
  IndexOwners.push_back(nullptr);
  return IndexOwners.size() - 1;
}

Thread *Scheduler::start(std::function<void()> Body) {
  std::unique_ptr<Fiber> Host;
  // A thread that nobody joins keeps its index, even when it has ended.
  if (Live.size() < MaxLiveThreads && IndexOwners.size() < 4 * MaxLiveThreads)
    Host = Fiber::create([this, Body = std::move(Body)] { runThread(Body); });
  if (!Host)
    M.unsupported("so many threads at once");
  if (!M.charge(sizeof(Thread)))
    return nullptr;

  if (!M.IsConcurrent) {
    M.setConcurrent(true);
    startSlice();
  }
  ClockIndex Index = findFreeIndex();
  Thread &New = All.emplace_back(
      Thread{.Number = unsigned(All.size()), .StartedAt = {*M.Current, M.Top}});
  M.Races.release(New.Clock);
  New.Clock.advance(Index);
  New.Start = New.Clock.at(Index);
  IndexOwners[Index] = &New;
  Summary.Threads = All.size();

  LiveThread &Added = addLive(New);
  Added.Host = std::move(Host);
  Added.ShortTurnsLeft = ShortTurnsOfNewThread;
  Added.Saved.Current = M.Current;
  Added.Saved.Variables.IsMain = false;
  return &New;
}

void Scheduler::runThread(const std::function<void()> &Body) {
  JustEnded.reset();
  if (!M.stopped())
    Body();
  // The thread that calls exit() is the one to run the handlers.
  if (M.areExitHandlersDue()) {
    finishProgram(M);
    if (!M.stopped())
      M.stop(Outcome::Ending::Exited);
  }
  M.endThread();
  current().HasEnded = true;
  LiveThread &Next = pickNext();
  auto Own = find_if(Live, [&](auto &Each) { return Each.get() == Running; });
  JustEnded = std::move(*Own);
  Live.erase(Own);
  switchTo(Next);
}

void Scheduler::join(Thread &Other) {
  auto HasEnded = [&] { return Other.HasEnded; };
  std::string For = Other.name() + " to end";
  if (!block({.IsReady = HasEnded, .For = For}))
    return;
  const VectorClock &Own = current().Clock;
  M.Races.acquire(Other.Clock);
  // Once all that was done happens before this, nothing can race with it.
  if (Live.size() == 1 && all_of(IndexOwners, [&](const Thread *Each) {
        return Own.follows(Each->now());
      }))
    M.setConcurrent(false);
}

void Scheduler::endAll() {
  // Each returns from all that it was doing, as the machine has stopped.
  while (Live.size() > 1)
    switchTo(*Live.back());
}

bool Scheduler::canRun(const LiveThread &Each) const {
  const Wait *Until = Each.Until;
  return !All[Each.Number].HasEnded &&
         (!Until || (Until->IsReady && Until->IsReady()) ||
          (Until->Deadline && *Until->Deadline <= M.Libc.Microseconds));
}

/// The running thread is tried last.
Scheduler::LiveThread *Scheduler::findRunnable() {
  size_t Last = Summary.Seed ? Random() : find_if(Live, [&](auto &Each) {
                                            return Each.get() == Running;
                                          }) - Live.begin();
  for (size_t Distance : seq_inclusive<size_t>(1, Live.size()))
    if (LiveThread &Each = *Live[(Last + Distance) % Live.size()]; canRun(Each))
      return &Each;
  return nullptr;
}

const Wait *Scheduler::findFirstTimed() const {
  const Wait *First = nullptr;
  for (const auto &Each : Live)
    if (const Wait *Until = Each->Until;
        Until && Until->Deadline &&
        (!First || Until->Deadline < First->Deadline))
      First = Until;
  return First;
}

/// A run that has stopped is ended by the main thread.
Scheduler::LiveThread &Scheduler::pickNext() {
  while (!M.stopped()) {
    if (LiveThread *Next = findRunnable())
      return *Next;
    if (const Wait *First = findFirstTimed())
      M.Libc.Microseconds = *First->Deadline;
    else
      stopAtDeadlock();
  }
  return *Live.front();
}

void Scheduler::startSlice() {
  // Once there is a race, no two runs need have the same schedule, and a thread
  // may well be spinning.
  bool IsShort = Summary.Seed || M.Races.foundAny();
  StepsLeft = IsShort ? Random() % (1 << 16) : 1 << 23;
  WritesAtStart = M.Races.countWrites();
  // A fixed number might always end inside the same critical section.
  OperationsLeft =
      Summary.Seed ? Random() % (2 << Random() % 6) : 128 + (Random() % 256);
}

void Scheduler::switchTo(LiveThread &Next) {
  startSlice();
  if (&Next == Running)
    return;
  ++Switches;
  LiveThread &Own = *std::exchange(Running, &Next);
  Current = &All[Next.Number];
  M.swapContext(Own.Saved);
  M.swapContext(Next.Saved);
  Own.Host->switchTo(*Next.Host);
  JustEnded.reset();
}

bool Scheduler::block(const Wait &Until) {
  LiveThread &Own = *Running;
  Own.Until = &Until;
  Own.WaitNumber = ++Waits;
  if (!canRun(Own))
    switchTo(pickNext());
  bool WasWoken = !std::exchange(Own.Until, nullptr);
  return !M.stopped() && (WasWoken || (Until.IsReady && Until.IsReady()));
}

SmallVector<Thread *> Scheduler::wake(uint64_t Queue, size_t MaxThreads) {
  SmallVector<LiveThread *> Waiting;
  for (const auto &Each : Live)
    if (Each->Until && Each->Until->Queue == Queue)
      Waiting.push_back(Each.get());
  sort(Waiting, [](const LiveThread *A, const LiveThread *B) {
    return A->WaitNumber < B->WaitNumber;
  });
  SmallVector<Thread *> Woken;
  for (LiveThread *Each : ArrayRef(Waiting).take_front(MaxThreads)) {
    Each->Until = nullptr;
    Woken.push_back(&All[Each->Number]);
  }
  return Woken;
}

/// The clock moves on, since a thread that spins may be waiting for one that
/// sleeps.
void Scheduler::preempt(uint64_t Microseconds) {
  if (!M.IsConcurrent || M.stopped())
    return;
  if (findFirstTimed())
    M.Libc.Microseconds += Microseconds;
  switchTo(pickNext());
}

void Scheduler::yield() { preempt(/*Microseconds=*/250); }

void Scheduler::giveLastTurns() {
  noteOrderMatters();
  for (unsigned Turn = 0; Turn <= ShortTurnsOfNewThread; ++Turn) {
    preempt(0);
    // One that has had a whole turn may well go on for ever.
    if (none_of(Live, [&](const auto &Each) {
          return Each.get() != Running && Each->ShortTurnsLeft && canRun(*Each);
        }))
      return;
  }
}

void Scheduler::noteOrderMatters() { Summary.Matters |= Live.size() > 1; }

void Scheduler::beforeSynchronizing() {
  if (!M.IsConcurrent)
    return;
  noteOrderMatters();
  ++Summary.Operations;
  bool IsShortTurn = Running->ShortTurnsLeft != 0 && !Summary.Seed;
  Running->ShortTurnsLeft -= Running->ShortTurnsLeft != 0;
  if (!IsShortTurn && OperationsLeft-- != 0)
    return;
  Summary.PreemptsByOperations |= !runsAlone();
  IsShortTurn ? preempt(0) : yield();
}

bool Scheduler::checkSteps(uint64_t StepsSoFar) {
  uint64_t Taken = StepsSoFar - std::exchange(StepsAtLastCheck, StepsSoFar);
  if (M.Races.isFull())
    M.reachLimit(Code::MemoryLimit);
  // Steps that keep no other thread waiting do not count.
  if (runsAlone())
    return false;
  StepsLeft -= std::min(StepsLeft, Taken);
  if (StepsLeft != 0)
    return false;
  Summary.PreemptsBySteps = true;
  // That is about what the steps take natively. But a thread that has written
  // nothing in all that time is most likely spinning, and a sleep that ends
  // sooner does less harm than a timeout.
  uint64_t Microseconds = 4000;
  if (const Wait *First = findFirstTimed();
      First && !First->IsReady && !First->Queue &&
      *First->Deadline > M.Libc.Microseconds)
    Microseconds = std::min<uint64_t>(
        *First->Deadline - M.Libc.Microseconds,
        M.Races.countWrites() == WritesAtStart ? 1'000'000 : 50'000);
  preempt(Microseconds);
  return true;
}

bool Scheduler::haveOthersEnded() const {
  return all_of(drop_begin(Live),
                [&](const auto &Each) { return All[Each->Number].HasEnded; });
}

bool Scheduler::runsAlone() {
  return all_of(Live, [&](const auto &Each) {
    return Each.get() == Running || (!canRun(*Each) && !Each->Until->Deadline);
  });
}

void Scheduler::stopAtDeadlock() {
  SmallVector<BlockedThread> Blocked;
  for (const auto &Each : Live)
    if (bool IsOwn = Each.get() == Running; Each->Until)
      Blocked.push_back({All[Each->Number], *Each->Until,
                         IsOwn ? M.Top : Each->Saved.Top,
                         IsOwn ? M.Current : Each->Saved.Current});
  reportDeadlock(M, Blocked);
}

} // namespace irwhy::exec
