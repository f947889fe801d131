// C++ threads give their native results, and streams and locales draw no race.
//
// RUN: clang++ -w -std=c++20 %s -o %t && %t > %t.native
// RUN: irwhy run %s -std=c++20 | diff %t.native -
// RUN: clang++ -w -std=c++20 -O2 -S -emit-llvm %s -o %t.ll && irwhy run %t.ll | diff %t.native -
//
// A stream of the program's own has no such guarantee.
// RUN: %exits 1 irwhy run %s -std=c++20 -DSHARED=static 2>&1 | FileCheck %s
// CHECK: error[data-race]

#include <barrier>
#include <condition_variable>
#include <future>
#include <iomanip>
#include <iostream>
#include <latch>
#include <semaphore>
#include <shared_mutex>
#include <sstream>
#include <thread>
#include <vector>

#ifndef SHARED
#define SHARED
#endif

using namespace std;

void together(auto Work) {
  vector<jthread> Threads;
  for (int Each = 0; Each != 3; ++Each)
    Threads.emplace_back(Work);
}

void streams() {
  struct Commas : numpunct<char> {
    string do_grouping() const override { return "\3"; }
  };
  together([] {
    SHARED ostringstream Out;
    Out << setw(4) << 1.5;
    cout << 7 << flush;
  });
  locale Old = locale::global(locale(locale(), new Commas));
  together([] { cout << (ostringstream() << 1000).str().size(); });
  locale::global(Old);
  // Threads that share a new locale both want its cache.
  ostringstream Own[2];
  Old = locale(Old, new Commas);
  for (ostringstream &Each : Own)
    Each.imbue(Old);
  jthread([&] { Own[0] << 1; }), jthread([&] { Own[1] << 2; });
  cout << endl;
}

void futures() {
  promise<int> Given, Late;
  future<int> Taken = Given.get_future(), AtExit = Late.get_future();
  cout << (Taken.wait_for(1ms) == future_status::timeout);
  auto Doubled = async(launch::async, [&] { return 2 * Taken.get(); });
  thread([&] { Late.set_value_at_thread_exit(21); }).detach();
  Given.set_value(AtExit.get());
  cout << Doubled.get() << ' ';
  try {
    async(launch::async, [] {
      future<void> Orphan = promise<void>().get_future();
      Orphan.get();
    }).get();
  } catch (const future_error &Error) {
    cout << Error.what() << ' ';
  }
  try {
    thread().join();
  } catch (const system_error &Error) {
    cout << Error.what() << '\n';
  }
}

void waits() {
  once_flag Once;
  int Tries = 0, Sum = 0;
  try {
    call_once(Once, [&] { throw ++Tries; });
  } catch (int) {
  }
  shared_mutex Lock;
  latch Added(3);
  barrier Round(3, [&]() noexcept { Sum *= 10; });
  together([&] {
    call_once(Once, [&] { ++Tries; });
    unique_lock{Lock}, ++Sum;
    Added.arrive_and_wait();
    Round.arrive_and_wait();
  });

  mutex Guard;
  condition_variable Ended;
  bool IsDone = false;
  atomic<int> Stage = 0;
  binary_semaphore Go(0);
  jthread Worker([&](stop_token Stop) {
    Go.acquire();
    Stage = 1;
    Stage.notify_one();
    unique_lock Held(Guard);
    condition_variable_any().wait(Held, Stop, [] { return false; });
    IsDone = true;
    notify_all_at_thread_exit(Ended, std::move(Held));
  });
  Go.release();
  Stage.wait(0);
  Worker.request_stop();
  unique_lock Held(Guard);
  Ended.wait(Held, [&] { return IsDone; });
  cout << Tries << ' ' << Sum << '\n';
}

int main() {
  streams();
  futures();
  waits();
}
