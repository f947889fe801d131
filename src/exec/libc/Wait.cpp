// The ways for threads to wait for each other that have no owner: semaphores,
// barriers, one-time initialization and futexes.

#include "exec/libc/LockWord.h"

using namespace llvm;

namespace irwhy::exec::libc {

static Scalar waitForSemaphore(const Call &C) {
  synchronize(C);
  LockWord Count(C, C[0]);
  auto IsPosted = [&] { return Count.peek(/*IfGone=*/1) != 0; };
  if (int Errno = Count.get() ? 0
                              : Patience::of(C).wait(C, {.IsReady = IsPosted,
                                                         .For = "a semaphore"}))
    return C.fail(Errno == EBUSY ? EAGAIN : Errno);
  Count.set(Count.get() - 1);
  C.M.Races.acquire(C[0].low());
  return number(0);
}

static Scalar postSemaphore(const Call &C) {
  synchronize(C);
  LockWord Count(C, C[0]);
  Count.set(Count.get() + 1);
  C.M.Races.release(C[0].low());
  return number(0);
}

bool waitAtBarrier(const Call &C, Barrier &At, unsigned Count) {
  // The program's addresses never have the top bit set.
  uint64_t Queue = ~uint64_t(std::bit_cast<uintptr_t>(&At));
  C.M.Races.release(At.Clock);
  if (++At.Arrived < Count) {
    C.M.Threads.block({.Queue = Queue, .For = "the others at a barrier"});
    return false;
  }
  // They get the clock now, before any can come to the barrier again.
  for (Thread *Each : C.M.Threads.wake(Queue))
    Each->Clock.join(At.Clock);
  C.M.Races.acquire(std::exchange(At, {}).Clock);
  return true;
}

static Scalar waitAtPosixBarrier(const Call &C) {
  synchronize(C);
  auto &InUse = C.M.Libc.Threading.Barriers;
  if (!waitAtBarrier(C, InUse[C[0].low()], LockWord(C, C[0]).get()))
    return number(0);
  InUse.erase(C[0].low());
  // PTHREAD_BARRIER_SERIAL_THREAD.
  return number(-1);
}

void awaitInitializer(const Call &C, const Scalar &Flag) {
  C.M.Threads.beforeSynchronizing();
  auto &Running = C.M.Libc.Threading.Initializers;
  auto IsIdle = [&] { return !Running.contains(Flag.low()); };
  auto Holder = [&] { return Running.at(Flag.low()); };
  if (C.M.Threads.block({IsIdle, {}, 0, "a one-time initialization", Holder}))
    Running[Flag.low()] = &C.M.Threads.current();
  C.M.Races.acquire(Flag.low());
}

void endInitializer(const Call &C, const Scalar &Flag) {
  C.M.Libc.Threading.Initializers.erase(Flag.low());
  C.M.Races.release(Flag.low());
}

static Scalar runOnce(const Call &C) {
  constexpr uint32_t Done = 2;
  C.interact(/*ChangesState=*/false);
  LockWord Flag(C, C[0]);
  // Callers that come later do not synchronize with each other.
  if (Flag.get() == Done) {
    C.M.Races.acquire(C[0].low());
    return number(0);
  }
  awaitInitializer(C, C[0]);
  if (const Function *Initializer = C.callbackAt(C[1], 0);
      Initializer && Flag.get() != Done) {
    C.M.callFromHost(*Initializer, {});
    Flag.set(Done);
  }
  endInitializer(C, C[0]);
  return number(0);
}

/// It orders nothing by itself: its users do that with atomics.
static Scalar useFutex(const Call &C) {
  enum : uint8_t { FutexWait, FutexWake, WaitBitset = 9, WakeBitset };
  constexpr uint64_t PrivateAndRealtime = 128 | 256;
  synchronize(C);
  uint64_t Operation = C.size(1) & ~PrivateAndRealtime;
  if (!is_contained({FutexWait, FutexWake, WaitBitset, WakeBitset},
                    Operation) ||
      (Operation >= WaitBitset && !C[5].Bits.isAllOnes()))
    C.M.unsupported("this operation on a futex");
  if (Operation == FutexWake || Operation == WakeBitset)
    return number(int64_t(C.M.Threads.wake(C[0].low(), C.size(2)).size()));

  Wait Until{.Queue = C[0].low(), .For = "a lock or a signal"};
  if (!C.isNull(3)) {
    Until.Deadline =
        deadlineAt(C, C[3], Operation == FutexWait ? Since::Now : Since::Epoch);
    if (!Until.Deadline)
      return C.fail(EINVAL);
  }
  reach(C.M, {Access::Kind::Read, C[0], 4});
  if (LockWord(C, C[0]).peek() != C.size(2))
    return C.fail(EAGAIN);
  return C.M.Threads.block(Until) ? number(0) : C.fail(ETIMEDOUT);
}

ArrayRef<Model> waitModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"sem_init", "i:pii", putLastArgument},
      {"sem_destroy", "i:p", clearLock<4>},
      {"sem_wait", "i:p", waitForSemaphore},
      {"sem_trywait", "i:p", waitForSemaphore},
      {"sem_timedwait", "i:pp", waitForSemaphore},
      {"sem_clockwait", "i:pip", waitForSemaphore},
      {"sem_post", "i:p", postSemaphore},
      {"sem_getvalue", "i:pp",
       [](In C) {
         synchronize(C);
         C.putInteger(C[1], 32, LockWord(C, C[0]).get());
         return number(0);
       }},

      {"pthread_barrier_init", "i:ppi", putLastArgument},
      {"pthread_barrier_destroy", "i:p", clearLock<4>},
      {"pthread_barrier_wait", "i:p", waitAtPosixBarrier},
      {"pthread_once", "i:pp", runOnce},
      {"call_once", "v:pp", runOnce},
      {"futex", "l:piippi", useFutex},
  };
  return Table;
}

} // namespace irwhy::exec::libc
