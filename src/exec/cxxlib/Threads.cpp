// What the headers for threads leave out, on top of pthreads and futexes.

#include <climits>
#include <condition_variable>
#include <future>
#include <linux/futex.h>
#include <memory>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>
#include <utility>

static void check(int Errno) {
  if (Errno)
    std::__throw_system_error(Errno);
}

/// Calls \p Added after the destructors of this thread's variables.
static void atThreadExit(std::__at_thread_exit_elt *Added) {
  static constexpr auto RunAll = [](void *List) {
    for (auto *Next = static_cast<std::__at_thread_exit_elt *>(List); Next;) {
      auto *Each = std::exchange(Next, Next->_M_next);
      Each->_M_cb(Each);
    }
  };
  static pthread_key_t Key;
  static pthread_once_t Once = PTHREAD_ONCE_INIT;
  pthread_once(&Once, [] {
    pthread_key_create(&Key, RunAll);
    // A thread that calls exit runs no key's destructor.
    atexit([] { RunAll(pthread_getspecific(Key)); });
  });
  Added->_M_next =
      static_cast<std::__at_thread_exit_elt *>(pthread_getspecific(Key));
  pthread_setspecific(Key, Added);
}

/// Returns false if the time ran out.
static bool waitOnFutex(unsigned *Word, unsigned Expected, int ClockFlag,
                        bool HasDeadline, timespec Deadline) {
  if (HasDeadline && Deadline.tv_sec < 0)
    return false;
  return syscall(SYS_futex, Word, FUTEX_WAIT_BITSET | ClockFlag, Expected,
                 HasDeadline ? &Deadline : nullptr, nullptr,
                 FUTEX_BITSET_MATCH_ANY) == 0 ||
         errno != ETIMEDOUT;
}

namespace std {

thread::_State::~_State() = default;

void thread::_M_start_thread(_State_ptr State, void (*)()) {
  auto Run = [](void *Given) -> void * {
    _State_ptr(static_cast<_State *>(Given))->_M_run();
    return nullptr;
  };
  check(pthread_create(&_M_id._M_thread, nullptr, Run, State.get()));
  [[maybe_unused]] _State *OwnedByThread = State.release();
}

void thread::join() {
  check(joinable() ? pthread_join(_M_id._M_thread, nullptr) : EINVAL);
  _M_id = {};
}

void thread::detach() {
  check(joinable() ? pthread_detach(_M_id._M_thread) : EINVAL);
  _M_id = {};
}

unsigned thread::hardware_concurrency() noexcept {
  return sysconf(_SC_NPROCESSORS_ONLN);
}

condition_variable::condition_variable() noexcept = default;
condition_variable::~condition_variable() noexcept = default;
void condition_variable::notify_one() noexcept { _M_cond.notify_one(); }
void condition_variable::notify_all() noexcept { _M_cond.notify_all(); }
void condition_variable::wait(unique_lock<mutex> &Lock) {
  _M_cond.wait(*Lock.mutex());
}

void notify_all_at_thread_exit(condition_variable &Condition,
                               unique_lock<mutex> Lock) {
  struct Notifier : __at_thread_exit_elt {
    condition_variable &Condition;
    unique_lock<mutex> Lock;
  };
  auto Notify = [](void *Given) {
    unique_ptr<Notifier> Self(static_cast<Notifier *>(Given));
    Self->Condition.notify_all();
  };
  atThreadExit(new Notifier{{nullptr, Notify}, Condition, std::move(Lock)});
}

// call_once leaves its callable in these, for pthread_once.
__thread void *__once_callable;
__thread void (*__once_call)();
extern "C" void __once_proxy() { __once_call(); }

bool __atomic_futex_unsigned_base::_M_futex_wait_until(
    unsigned *Word, unsigned Expected, bool HasDeadline,
    chrono::seconds Seconds, chrono::nanoseconds Rest) {
  return waitOnFutex(Word, Expected, FUTEX_CLOCK_REALTIME, HasDeadline,
                     {Seconds.count(), Rest.count()});
}

bool __atomic_futex_unsigned_base::_M_futex_wait_until_steady(
    unsigned *Word, unsigned Expected, bool HasDeadline,
    chrono::seconds Seconds, chrono::nanoseconds Rest) {
  return waitOnFutex(Word, Expected, 0, HasDeadline,
                     {Seconds.count(), Rest.count()});
}

void __atomic_futex_unsigned_base::_M_futex_notify_all(unsigned *Word) {
  syscall(SYS_futex, Word, FUTEX_WAKE, INT_MAX);
}

__future_base::_Result_base::_Result_base() = default;
__future_base::_Result_base::~_Result_base() = default;

void __future_base::_State_baseV2::_Make_ready::_M_set() {
  _M_cb = [](void *Given) {
    unique_ptr<_Make_ready> Self(static_cast<_Make_ready *>(Given));
    if (auto State = Self->_M_shared_state.lock())
      State->_M_status._M_store_notify_all(_Status::__ready,
                                           memory_order_release);
  };
  atThreadExit(this);
}

namespace {
constinit const struct : error_category {
  const char *name() const noexcept override { return "future"; }
  string message(int Code) const override {
    switch (future_errc(Code)) {
    case future_errc::future_already_retrieved:
      return "Future already retrieved";
    case future_errc::promise_already_satisfied:
      return "Promise already satisfied";
    case future_errc::no_state:
      return "No associated state";
    case future_errc::broken_promise:
      return "Broken promise";
    }
    return "Unknown error";
  }
} Category;
} // namespace

const error_category &future_category() noexcept { return Category; }
future_error::~future_error() noexcept = default;
const char *future_error::what() const noexcept { return logic_error::what(); }
void __throw_future_error(int Code) { throw future_error(future_errc(Code)); }

// The atomic functions for a shared_ptr.
static mutex SharedPointers;
_Sp_locker::_Sp_locker(const void *) noexcept { SharedPointers.lock(); }
_Sp_locker::_Sp_locker(const void *Pointer, const void *) noexcept
    : _Sp_locker(Pointer) {}
_Sp_locker::~_Sp_locker() { SharedPointers.unlock(); }

} // namespace std
