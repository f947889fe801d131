// Locks, and the other ways in which threads wait for each other.
//
// A lock's state is in the program's own memory, where glibc has it. So a
// static initializer works, and a lock that is freed, or was never initialized,
// is found as any other such access is.

#include "exec/libc/Threads.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

/// 32 bits of a lock, which are accessed atomically.
class LockWord {
public:
  LockWord(const Call &C, const Scalar &Lock, uint64_t Offset = 0)
      : C(C), Pointer(offsetBy(Lock, Offset)) {}

  uint32_t get() const {
    SaveAndRestore Atomically(C.M.Races.IsAtomic, true);
    return C.integerAt(Pointer, 32);
  }
  void set(uint32_t Value) const {
    SaveAndRestore Atomically(C.M.Races.IsAtomic, true);
    C.putInteger(Pointer, 32, Value);
  }
  /// For a thread that waits: no access, and \p IfGone if the lock has been
  /// freed, which its next access will report.
  uint32_t peek(uint32_t IfGone = 0) const {
    const Object *Within = C.M.Objects.at(Pointer.low());
    if (!Within || Within->State != Object::Life::Live ||
        !Within->holds(Pointer.low(), 4))
      return IfGone;
    std::array<uint8_t, 4> Bytes;
    for (auto [Index, Byte] : enumerate(Bytes))
      Byte = Within->Bytes.get(Pointer.low() - Within->Base + Index).Bits;
    return support::endian::read32(Bytes.data(), C.M.Layout.isLittleEndian()
                                                     ? endianness::little
                                                     : endianness::big);
  }

  /// For a word that names the holder of a lock, or is zero.
  uint32_t ownName() const { return C.M.Threads.current().Number + 1; }
  const Thread *holder() const {
    auto &All = C.M.Threads.threads();
    return peek() - 1 < All.size() ? &All[peek() - 1] : nullptr;
  }

private:
  const Call &C;
  Scalar Pointer;
};

/// How long a call waits. Its name says so, and any time is its last argument.
struct Patience {
  bool Waits = true;
  std::optional<uint64_t> Deadline = {};
  bool IsValid = true;

  static Patience of(const Call &C) {
    if (!C.Name.contains("timed") && !C.Name.contains("_clock"))
      return {.Waits = !C.Name.contains("try")};
    std::optional<uint64_t> End = deadlineAt(C, C.Fixed.back(), Since::Epoch);
    return {.Deadline = End, .IsValid = End.has_value()};
  }

  /// Returns zero or an errno.
  int wait(const Call &C, Wait Until) const {
    if (Until.IsReady && Until.IsReady())
      return 0;
    if (!Waits || !IsValid)
      return Waits ? EINVAL : EBUSY;
    Until.Deadline = Deadline;
    return C.M.Threads.block(Until) ? 0 : ETIMEDOUT;
  }
};

int takeOwnership(const Call &C, const LockWord &Owner, Patience Limit,
                  StringRef What) {
  auto IsFree = [&] { return Owner.peek() == 0; };
  auto Holder = [&] { return Owner.holder(); };
  int Errno = Owner.get() ? Limit.wait(C, {IsFree, {}, 0, What, Holder}) : 0;
  if (Errno == 0)
    Owner.set(Owner.ownName());
  return Errno;
}

class Mutex {
public:
  enum Kind : uint8_t { Normal, Recursive, ErrorChecking };

  Mutex(const Call &C, const Scalar &Pointer)
      : C(C), Address(Pointer.low()), Depth(C, Pointer, 4),
        Owner(C, Pointer, 8), OwnKind(C, Pointer, kindOffset(C)) {}

  static Scalar initialize(const Call &C, uint64_t Kind) {
    writeBytes(C.M, C[0], std::string(kindOffset(C), '\0'));
    C.putInteger(offsetBy(C[0], kindOffset(C)), 32, Kind);
    return number(0);
  }

  int lock(Patience Limit) const {
    if (Owner.get() == Owner.ownName() && OwnKind.get() == Recursive) {
      Depth.set(Depth.get() + 1);
      return 0;
    }
    if (Owner.get() == Owner.ownName() && OwnKind.get() == ErrorChecking &&
        Limit.Waits)
      return EDEADLK;
    int Errno = takeOwnership(C, Owner, Limit, "a mutex");
    if (Errno == 0)
      C.M.Races.acquire(Address);
    return Errno;
  }

  /// As in glibc, any thread may unlock a normal one.
  int unlock() const {
    if (Owner.get() != Owner.ownName() &&
        is_contained({Recursive, ErrorChecking}, OwnKind.get()))
      return EPERM;
    if (uint32_t Nested = Depth.get()) {
      Depth.set(Nested - 1);
      return 0;
    }
    Owner.set(0);
    C.M.Races.release(Address);
    return 0;
  }

  /// It counts as a write, which races with any use.
  static Scalar destroy(const Call &C) {
    if (Mutex(C, C[0]).Owner.get())
      return number(EBUSY);
    C.putInteger(offsetBy(C[0], 8), 32, 0);
    return number(0);
  }

private:
  static uint64_t kindOffset(const Call &C) {
    return C.M.pointerWidth() == 64 ? 16 : 12;
  }

  const Call &C;
  uint64_t Address;
  /// Depth is one less than the number of times that it is locked.
  LockWord Depth, Owner, OwnKind;
};

} // namespace

void synchronize(const Call &C) {
  C.interact(/*ChangesState=*/C.M.IsConcurrent);
  C.M.Threads.beforeSynchronizing();
}

int acquireSimpleLock(const Call &C, const Scalar &Word, bool Waits) {
  synchronize(C);
  int Errno = takeOwnership(C, {C, Word}, {.Waits = Waits}, "a lock");
  if (Errno == 0)
    C.M.Races.acquire(Word.low());
  return Errno;
}

void releaseSimpleLock(const Call &C, const Scalar &Word) {
  synchronize(C);
  LockWord(C, Word).set(0);
  C.M.Races.release(Word.low());
}

static Scalar lockMutex(const Call &C) {
  synchronize(C);
  return number(Mutex(C, C[0]).lock(Patience::of(C)));
}

static Scalar unlockMutex(const Call &C) {
  synchronize(C);
  return number(Mutex(C, C[0]).unlock());
}

template <uint64_t Size> static Scalar clearLock(const Call &C) {
  writeBytes(C.M, C[0], std::string(Size, '\0'));
  return number(0);
}

static Scalar putLastArgument(const Call &C) {
  C.putInteger(C[0], 32, C.Fixed.back().low());
  return number(0);
}

/// A condition variable is only a queue. Its waiter may free it as soon as it
/// wakes, so its use is no access that could race.
static uint64_t queueOfCondition(const Call &C) {
  synchronize(C);
  reach(C.M, {Access::Kind::Read, C[0], 1});
  return C[0].low();
}

static Scalar waitForCondition(const Call &C) {
  uint64_t Queue = queueOfCondition(C);
  Patience Limit = Patience::of(C);
  Mutex Held(C, C[1]);
  if (int Errno = Limit.IsValid ? Held.unlock() : EINVAL)
    return number(Errno);
  int Errno = Limit.wait(C, {.Queue = Queue, .For = "a condition variable"});
  Held.lock({});
  return number(Errno);
}

template <size_t MaxThreads> static Scalar signalCondition(const Call &C) {
  C.M.Threads.wake(queueOfCondition(C), MaxThreads);
  return number(0);
}

// A read-write lock has a count of readers, and then the writer. Readers do not
// synchronize with each other, so each of the two words has a clock.
constexpr uint64_t WriterField = 8;

template <bool Writes> static Scalar lockReadWrite(const Call &C) {
  synchronize(C);
  LockWord Readers(C, C[0]), Writer(C, C[0], WriterField);
  Patience Limit = Patience::of(C);
  if (Writer.get() == Writer.ownName() && Limit.Waits)
    return number(EDEADLK);
  auto IsFree = [&] { return !Writer.peek() && !(Writes && Readers.peek()); };
  auto Holder = [&] { return Writer.holder(); };
  if (int Errno = Limit.wait(C, {IsFree, {}, 0, "a read-write lock", Holder}))
    return number(Errno);
  if (Writes) {
    Writer.set(Writer.ownName());
    C.M.Races.acquire(C[0].low());
  } else {
    Readers.set(Readers.get() + 1);
  }
  C.M.Races.acquire(C[0].low() + WriterField);
  return number(0);
}

static Scalar unlockReadWrite(const Call &C) {
  synchronize(C);
  LockWord Readers(C, C[0]), Writer(C, C[0], WriterField);
  bool Wrote = Writer.get() != 0;
  if (Wrote)
    Writer.set(0);
  else if (uint32_t Count = Readers.get())
    Readers.set(Count - 1);
  C.M.Races.release(C[0].low() + (Wrote ? WriterField : 0));
  return number(0);
}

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
  auto &InUse = C.M.Libc.Barriers;
  if (!waitAtBarrier(C, InUse[C[0].low()], LockWord(C, C[0]).get()))
    return number(0);
  InUse.erase(C[0].low());
  // PTHREAD_BARRIER_SERIAL_THREAD.
  return number(-1);
}

void awaitInitializer(const Call &C, const Scalar &Flag) {
  C.M.Threads.beforeSynchronizing();
  auto &Running = C.M.Libc.Initializers;
  auto IsIdle = [&] { return !Running.contains(Flag.low()); };
  auto Holder = [&] { return Running.at(Flag.low()); };
  if (C.M.Threads.block({IsIdle, {}, 0, "a one-time initialization", Holder}))
    Running[Flag.low()] = &C.M.Threads.current();
  C.M.Races.acquire(Flag.low());
}

void endInitializer(const Call &C, const Scalar &Flag) {
  C.M.Libc.Initializers.erase(Flag.low());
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

  Wait Until{.Queue = C[0].low(), .For = "a futex"};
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

ArrayRef<Model> lockModels() {
  using In = const Call &;
  constexpr auto LockSpinning = [](In C) {
    return number(acquireSimpleLock(C, C[0], Patience::of(C).Waits));
  };
  static constexpr Model Table[] = {
      {"pthread_mutex_init", "i:pp",
       [](In C) {
         return Mutex::initialize(C, C.isNull(1) ? 0 : C.integerAt(C[1], 32));
       }},
      {"pthread_mutex_destroy", "i:p", Mutex::destroy},
      {"pthread_mutex_lock", "i:p", lockMutex},
      {"pthread_mutex_trylock", "i:p", lockMutex},
      {"pthread_mutex_timedlock", "i:pp", lockMutex},
      {"pthread_mutex_clocklock", "i:pip", lockMutex},
      {"pthread_mutex_unlock", "i:p", unlockMutex},
      {"pthread_mutexattr_init", "i:p", clearLock<4>},
      {"pthread_mutexattr_settype", "i:pi", putLastArgument},
      {"pthread_mutexattr_setpshared", "i:pi", succeed},
      {"pthread_mutexattr_setprotocol", "i:pi", succeed},
      {"pthread_mutexattr_destroy", "i:p", succeed},
      {"mtx_init", "i:pi",
       [](In C) { return Mutex::initialize(C, C.size(1) & Mutex::Recursive); }},
      {"mtx_destroy", "v:p", Mutex::destroy},
      {"mtx_lock", "i:p", asC11<lockMutex>},
      {"mtx_trylock", "i:p", asC11<lockMutex>},
      {"mtx_timedlock", "i:pp", asC11<lockMutex>},
      {"mtx_unlock", "i:p", asC11<unlockMutex>},

      // All clocks are the same here.
      {"pthread_condattr_init", "i:p", clearLock<4>},
      {"pthread_condattr_setclock", "i:pi", succeed},
      {"pthread_condattr_setpshared", "i:pi", succeed},
      {"pthread_condattr_destroy", "i:p", succeed},
      {"pthread_cond_init", "i:p", clearLock<4>},
      {"pthread_cond_destroy", "i:p", succeed},
      {"pthread_cond_wait", "i:pp", waitForCondition},
      {"pthread_cond_timedwait", "i:ppp", waitForCondition},
      {"pthread_cond_clockwait", "i:ppip", waitForCondition},
      {"pthread_cond_signal", "i:p", signalCondition<1>},
      {"pthread_cond_broadcast", "i:p", signalCondition<SIZE_MAX>},
      {"cnd_init", "i:p", clearLock<4>},
      {"cnd_destroy", "v:p", succeed},
      {"cnd_wait", "i:pp", asC11<waitForCondition>},
      {"cnd_timedwait", "i:ppp", asC11<waitForCondition>},
      {"cnd_signal", "i:p", signalCondition<1>},
      {"cnd_broadcast", "i:p", signalCondition<SIZE_MAX>},

      {"pthread_rwlock_init", "i:p", clearLock<12>},
      {"pthread_rwlock_destroy", "i:p", clearLock<12>},
      {"pthread_rwlock_rdlock", "i:p", lockReadWrite<false>},
      {"pthread_rwlock_tryrdlock", "i:p", lockReadWrite<false>},
      {"pthread_rwlock_timedrdlock", "i:pp", lockReadWrite<false>},
      {"pthread_rwlock_clockrdlock", "i:pip", lockReadWrite<false>},
      {"pthread_rwlock_wrlock", "i:p", lockReadWrite<true>},
      {"pthread_rwlock_trywrlock", "i:p", lockReadWrite<true>},
      {"pthread_rwlock_timedwrlock", "i:pp", lockReadWrite<true>},
      {"pthread_rwlock_clockwrlock", "i:pip", lockReadWrite<true>},
      {"pthread_rwlock_unlock", "i:p", unlockReadWrite},

      {"pthread_spin_init", "i:p", clearLock<4>},
      {"pthread_spin_destroy", "i:p", clearLock<4>},
      {"pthread_spin_lock", "i:p", LockSpinning},
      {"pthread_spin_trylock", "i:p", LockSpinning},
      {"pthread_spin_unlock", "i:p",
       [](In C) {
         releaseSimpleLock(C, C[0]);
         return number(0);
       }},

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
