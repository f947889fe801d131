// Mutexes, condition variables, read-write locks and spin locks.

#include "exec/libc/LockWord.h"

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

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

  int unlock() const {
    if (Owner.get() != Owner.ownName() &&
        is_contained({Recursive, ErrorChecking}, OwnKind.get()))
      return EPERM;
    if (Owner.get() != Owner.ownName())
      reportMisuse(C, "a mutex that this thread does not hold",
                   "lock it first, and unlock it once, in the same thread");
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

      {"pthread_rwlockattr_init", "i:p", clearLock<4>},
      {"pthread_rwlockattr_destroy", "i:p", succeed},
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
  };
  return Table;
}

} // namespace irwhy::exec::libc
