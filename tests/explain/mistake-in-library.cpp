// A mistake whose instruction is in the library that irwhy carries is ranked like any
// other, though the run that found it is over.
// RUN: %exits 1 irwhy %s -O2 | FileCheck %s

#include <cstdio>
#include <string>

[[gnu::pure, gnu::noinline]] int parse(const char *Text) {
  return std::stoi(Text);
}

int main() {
  // CHECK: `__attribute__((pure))`
  try {
    parse("none");
    std::puts("a number");
  } catch (const std::exception &) {
    std::puts("no number");
  }
  // CHECK: verdict: the {{.*}} in this file, not in LLVM.
}
