// Coroutines do what they do natively, at each stage of their lowering.
//
// RUN: clang++ -std=c++20 -O1 %s -o %t && %t > %t.expected
// RUN: irwhy run %s -std=c++20 | diff - %t.expected
// RUN: %emit-ir -std=c++20 %s -o %t.ll
// RUN: opt -passes=coro-early %t.ll | irwhy run - | diff - %t.expected
// RUN: opt -passes='coro-early,cgscc(coro-split)' %t.ll | irwhy run - | diff - %t.expected
// RUN: opt -O2 %t.ll | irwhy run - | diff - %t.expected
//
// A transfer takes no stack, before the split or after.
// RUN: irwhy run %t.ll --max-depth=50 | diff - %t.expected
// RUN: opt -O1 %t.ll | irwhy run - --max-depth=50 | diff - %t.expected

#include <coroutine>
#include <cstdio>
#include <exception>
#include <thread>
#include <utility>

using Handle = std::coroutine_handle<>;

struct Noisy {
  const char *Name;
  ~Noisy() { std::printf("%s ends\n", Name); }
};

template <typename Promise> struct Owner {
  using promise_type = Promise;
  std::coroutine_handle<Promise> Own;
  Owner(Promise *Made)
      : Own(std::coroutine_handle<Promise>::from_promise(*Made)) {}
  Owner(const Owner &) = delete;
  ~Owner() { Own.destroy(); }
};

/// An exception leaves it, and goes to whoever resumed it.
struct Yielder {
  long double Value = 0;
  Owner<Yielder> get_return_object() { return this; }
  std::suspend_always initial_suspend() { return {}; }
  std::suspend_always final_suspend() noexcept { return {}; }
  std::suspend_always yield_value(int New) {
    return Value = New, initial_suspend();
  }
  void return_void() {}
  void unhandled_exception() { throw; }
};

struct Large {
  int Steps[8];
};

static Owner<Yielder> count(int Limit, Large By) {
  Noisy Local{"count"};
  for (int Next = 0; Next < Limit; Next += By.Steps[7]) {
    if (Next == 7)
      throw Next;
    co_yield Next;
  }
}

static void drain(const Owner<Yielder> &Numbers, int Most) {
  try {
    while (Most-- && (Numbers.Own.resume(), !Numbers.Own.done()))
      std::printf("%d ", int(Numbers.Own.promise().Value));
  } catch (int Thrown) {
    std::printf("caught %d, done %d\n", Thrown, Numbers.Own.done());
  }
}

/// Starts when it is awaited, and ends with a transfer to its awaiter.
struct Lazy {
  Handle Next = std::noop_coroutine();
  std::exception_ptr Error;
  int Result = 0;

  struct Leave : std::suspend_always {
    Handle await_suspend(std::coroutine_handle<Lazy> Done) noexcept {
      return Done.promise().Next;
    }
  };
  Lazy *get_return_object() { return this; }
  std::suspend_always initial_suspend() { return {}; }
  Leave final_suspend() noexcept { return {}; }
  void return_value(int Value) { Result = Value; }
  void unhandled_exception() { Error = std::current_exception(); }
};

struct [[clang::coro_await_elidable]] Task : Owner<Lazy> {
  using Owner::Owner;
  bool await_ready() { return false; }
  Handle await_suspend(Handle Waiting) {
    Own.promise().Next = Waiting;
    return Own;
  }
  int await_resume() {
    if (Own.promise().Error)
      std::rethrow_exception(Own.promise().Error);
    return Own.promise().Result;
  }
};

static Task square(int Number) {
  if (Number < 0)
    throw "negative";
  co_return (Number * Number);
}

static Task sumOfSquares(int Count) {
  int Sum = 0;
  for (int Each = 0; Each != Count; ++Each)
    Sum += co_await square(Each);
  try {
    co_await square(-1);
  } catch (const char *Why) {
    std::puts(Why);
  }
  co_return Sum;
}

/// Starts at once, and frees itself.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::puts("unhandled"); }
  };
};

enum class Then { Decline, Resume, Destroy, Throw };

struct Awaiter : std::suspend_always {
  Then What;
  bool await_suspend(Handle Waiting) {
    Then Chosen = What;
    if (Chosen == Then::Throw)
      throw 0;
    if (Chosen == Then::Resume)
      Waiting.resume();
    if (Chosen == Then::Destroy)
      Waiting.destroy();
    return Chosen != Then::Decline;
  }
};

static Detached await(Then What) {
  Noisy Local{"await"};
  for (int Round = 0; Round != 2; ++Round) {
    co_await Awaiter{{}, What};
    std::printf("round %d\n", Round);
  }
}

struct MoveTo : std::suspend_always {
  std::thread &Other;
  void await_suspend(Handle Waiting) {
    // This awaiter may be gone as soon as the thread has started.
    std::thread &Kept = Other;
    Kept = std::thread(Waiting);
  }
};

static Detached migrate(std::thread &Other) {
  Noisy Local{"migrate"};
  std::thread::id Before = std::this_thread::get_id();
  co_await MoveTo{{}, Other};
  std::printf("moved: %d\n", Before != std::this_thread::get_id());
}

int main() {
  std::thread Other;
  migrate(Other);
  Other.join();
  for (auto [Limit, Most] : {std::pair(4, 9), {5, 2}, {5, 0}, {9, 9}})
    drain(count(Limit, {{0, 0, 0, 0, 0, 0, 0, 1}}), Most);
  Task Sum = sumOfSquares(100);
  Sum.Own.resume();
  std::printf("%d\n", Sum.await_resume());
  for (Then Each : {Then::Decline, Then::Resume, Then::Destroy, Then::Throw})
    await(Each);
}
