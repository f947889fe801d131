// A hint lets the vectorizer reorder a sum, in a program and in one function.
// RUN: %exits 3 irwhy %s -O2 -DHINT='vectorize(enable)' | FileCheck %s
// RUN: %exits 3 irwhy %s -O2 -DHINT='vectorize_width(4)' --function total | FileCheck %s
// CHECK: the order of a reduction in a loop that asks to be vectorized

// RUN: irwhy %s -O2 -DHINT='vectorize_width(1)' | FileCheck %s --check-prefix=KEPT
// KEPT: verdict: ok

#include <stdio.h>

#define PRAGMA(Text) _Pragma(#Text)
#define LOOP(Hint) PRAGMA(clang loop Hint)

static double add(double Sum, double Term) { return Sum + Term; }

__attribute__((noinline)) double total(const double *Terms, int Count) {
  double Sum = 0;
  LOOP(HINT)
  for (int Index = 0; Index < Count; ++Index)
    Sum = add(Sum, Terms[Index]);
  return Sum;
}

int main(int Count, char **Words) {
  double Terms[64];
  for (int Index = 0; Index != 64; ++Index)
    Terms[Index] = Index % 2 ? 0.1 * Index : 1e16 * (Index % 4 - 1);
  printf("%.17g\n", total(Terms, 63 + Count));
}
