// When a run is blocked inside the standard library, the reason comes first, once, and
// at the user's own line. Nothing else is said about the library.

// DEFINE: %{check} = FileCheck %s --implicit-check-not=warning
// RUN: %exits 3 irwhy run %s | %{check} --implicit-check-not='called from'
// RUN: %exits 3 irwhy %s -O2 --solver-effort=0 --inputs=20 > %t
// RUN: %{check} --implicit-check-not='no input reached' < %t

#include <thread>
#include <vector>

int main() {
  std::vector<int> Values(3);
  // CHECK: warning[unsupported]: {{.*}} std::thread::_M_start_thread(
  // CHECK-NEXT: blocked.cpp:[[@LINE+1]]:{{[0-9]+}}, in main
  std::thread Worker([&] { Values.push_back(1); });
  // CHECK: the run stops inside this call
  // CHECK: note: it stops in std::thread::thread<
  // CHECK: verdict: inconclusive, because the program could not be run
  Worker.join();
  return Values.size();
}
