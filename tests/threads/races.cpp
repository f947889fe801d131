// Data races in C++, each with a twin that has none.
// RUN: %emit-ir -g -std=c++20 %s -o %t.ll && %races %s %t.ll

#include <atomic>
#include <cassert>
#include <future>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

template <typename A, typename B> static void runBoth(A First, B Second) {
  std::thread One(First), Two(Second);
  One.join();
  Two.join();
}

template <typename T> static void runTwice(T Body) { runBoth(Body, Body); }

extern "C" {

void racy_vector() {
  std::vector<int> All;
  All.reserve(2);
  runTwice([&] { All.push_back(1); }); // race: vector
}
void safe_vector() {
  std::vector<int> All;
  std::mutex Lock;
  runTwice([&] {
    std::scoped_lock Held(Lock);
    All.push_back(1);
  });
  assert(All.size() == 2);
}

void racy_bits() {
  std::vector<bool> All(2);
  runBoth([&] { All[0] = true; },  // race: bits
          [&] { All[1] = true; }); // race: bits
}
void safe_bits() {
  std::vector<char> All(2);
  runBoth([&] { All[0] = 1; }, [&] { All[1] = 1; });
}

void racy_shared_pointer() {
  auto Shared = std::make_shared<int>(1), Keeper = Shared;
  runBoth([&] { Shared.reset(); },      // race: shared_pointer
          [&] { auto Copy = Shared; }); // race: shared_pointer
}
void safe_shared_pointer() {
  auto Shared = std::make_shared<int>(1);
  std::thread Reader([Shared] { assert(*Shared == 1); });
  Shared.reset();
  Reader.join();
}

void racy_future() {
  int Result = 0;
  auto Done = std::async(std::launch::async, [&] {
    Result = 1; // race: future
  });
  Result += 2; // race: future
  Done.get();
}
void safe_future() {
  int Result = 0;
  std::promise<void> Done;
  std::thread Worker([&] {
    Result = 1;
    Done.set_value();
  });
  Done.get_future().get();
  assert(Result == 1);
  Worker.join();
}

void racy_static_local() {
  runTwice([] {
    static std::map<int, int> Squares = {{2, 4}};
    ++Squares.at(2); // race: static_local
  });
}
void safe_static_local() {
  runTwice([] {
    static const std::map<int, int> Squares = {{2, 4}};
    std::cout << Squares.at(2) << std::endl;
  });
}

static void countUnderSpinLock(std::memory_order ToUnlock) {
  std::atomic_flag Taken;
  int Count = 0;
  runTwice([&] {
    for (int I = 0; I != 300; ++I) {
      while (Taken.test_and_set(std::memory_order_acquire))
        continue;
      ++Count; // race: spin_lock
      Taken.clear(ToUnlock);
    }
  });
}
void racy_spin_lock() { countUnderSpinLock(std::memory_order_relaxed); }
void safe_spin_lock() { countUnderSpinLock(std::memory_order_release); }

} // extern "C"
