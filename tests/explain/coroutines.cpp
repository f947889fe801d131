// Mistakes with coroutines, and the passes around their split.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: irwhy %s -std=c++20 -O2 | FileCheck %s --check-prefix=OK
// OK: verdict: ok
//
// RUN: not irwhy %s -std=c++20 -O2 -DDANGLES | FileCheck %s --check-prefix=DANGLES
// RUN: not irwhy run %s -std=c++20 -- done 2>&1 | FileCheck %s --check-prefix=DONE
// RUN: not irwhy run %s -std=c++20 -- running 2>&1 | FileCheck %s --check-prefix=RUNNING
// RUN: not irwhy run %s -std=c++20 -- freed 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: not irwhy run %s -std=c++20 -- local 2>&1 | FileCheck %s --check-prefix=LOCAL
//
// A function that main does not call may use a coroutine. One that is itself a
// coroutine needs a caller to resume it.
// RUN: irwhy %s -std=c++20 -O2 -DUNCALLED=static --format=json | FileCheck %s --check-prefix=USER
// USER: "verdict": "ok",
// USER: "name": "_Z3sumh",
// USER-NEXT: "verdict": "ok",
// RUN: %exits 3 irwhy %s -std=c++20 -O2 -DUNCALLED= | FileCheck %s --check-prefix=ALONE
// ALONE: a coroutine without a caller that resumes it
// RUN: %exits 3 irwhy %s -std=c++20 %planted -DUNCALLED=static --function=_Z3sumh \
// RUN:   -passes='coro-early,cgscc(coro-split),function(planted-stuck-counter),coro-cleanup' \
// RUN:   | FileCheck %s --check-prefix=DIFFERS
// DIFFERS: verdict: inconclusive
//
// A pass that is wrong is found on either side of the split.
// RUN: not irwhy %s -std=c++20 %planted \
// RUN:   -passes='coro-early,function(planted-wrong-fold),cgscc(coro-split),coro-cleanup' \
// RUN:   | FileCheck %s --check-prefix=BEFORE
// BEFORE: error[miscompile]: {{.*}}flip(int)
// BEFORE: verdict: the fault is in planted-wrong-fold
// RUN: not irwhy %s -std=c++20 %planted \
// RUN:   -passes='coro-early,cgscc(coro-split),function(planted-wrong-fold),coro-cleanup' \
// RUN:   | FileCheck %s --check-prefix=AFTER
// AFTER: error[miscompile]: {{.*}}resume
// AFTER: verdict: the fault is in planted-wrong-fold

#include <coroutine>
#include <cstdio>

struct Generator {
  struct promise_type {
    const int *Value;
    Generator get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const int &New) {
      Value = &New;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> Handle;
};

static std::coroutine_handle<Generator::promise_type> Again;

#ifdef DANGLES
using Number = const int &;
#else
using Number = int;
#endif

Generator flip(Number Bits) {
  // DANGLES: error[use-outside-lifetime]
  // DANGLES: coroutines.cpp:[[@LINE+1]]:
  int Flipped = Bits ^ 6;
  // RUNNING: error[invalid-target]: the call goes to a coroutine that is running
  if (Again)
    Again.resume();
  co_yield Flipped;
}

#ifdef UNCALLED
UNCALLED Generator upTo(int Last) {
  for (int Each = 0; Each <= Last; ++Each)
    co_yield Each;
}

int sum(unsigned char Last) {
  auto Handle = upTo(Last % 4).Handle;
  int Total = 0;
  for (Handle.resume(); !Handle.done(); Handle.resume())
    Total += *Handle.promise().Value;
  Handle.destroy();
  return Total;
}
#endif

int main(int Count, char **Words) {
  char Mistake = Count > 1 ? Words[1][0] : 0;
  auto Handle = flip(Count + 2).Handle;
  if (Mistake == 'r')
    Again = Handle;
  Handle.resume();
  const int *Kept = Handle.promise().Value;
  std::printf("%d\n", *Kept);
  // DONE: error[invalid-target]: the call goes to a coroutine that is done
  // DONE: help: {{.*}}test `done()`
  for (int Left = Mistake == 'd' ? 2 : Mistake != 'l'; Left; --Left)
    Handle.resume();
  Handle.destroy();
  // FREED: error[use-after-free]
  if (Mistake == 'f')
    Handle.destroy();
  // LOCAL: error[use-after-return]: `Flipped` is read
  return Mistake == 'l' ? *Kept : 0;
}
