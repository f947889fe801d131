// When a run is blocked inside the standard library, the reason comes first, once, and
// at the user's own line. Nothing else is said about the library.

// DEFINE: %{check} = FileCheck %s --implicit-check-not=warning
// RUN: %exits 3 irwhy run %s | %{check} --implicit-check-not='called from'
// RUN: %exits 3 irwhy %s -O2 --solver-effort=0 --inputs=20 > %t
// RUN: %{check} --implicit-check-not='no input reached' < %t

#include <algorithm>
#include <cstdlib>
#include <vector>

int main() {
  std::vector<const char *> Commands(3, "true");
  // CHECK: warning[unsupported]: the program calls system
  // CHECK-NEXT: blocked.cpp:[[@LINE+1]]:{{[0-9]+}}, in main
  std::for_each(Commands.begin(), Commands.end(), std::system);
  // CHECK: the run stops inside this call
  // CHECK: note: it stops in {{.*}}std::for_each<
  // CHECK: verdict: inconclusive, because the program could not be run
  return Commands.size();
}
