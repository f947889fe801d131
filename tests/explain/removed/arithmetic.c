// Tests for overflow that need the overflow to happen, and near misses.

// DEFINE: %{check} = FileCheck %s --implicit-check-not=removed-check
// RUN: irwhy %s -O2 --inputs=200 | %{check}
// RUN: irwhy %s -O1 --inputs=200 | %{check}

// Nothing is folded without the assumption, or by passes that do not use it.
// DEFINE: %{silent} = FileCheck %s --check-prefix=SILENT --implicit-check-not=removed-check
// RUN: irwhy %s -O2 -fwrapv --function=capped --function=magnitude | %{silent}
// RUN: irwhy %s -passes=sroa --inputs=20 --solver-effort=0 | %{silent}
// SILENT: verdict: ok

#include <limits.h>
#include <stdlib.h>

#define unlikely(x) __builtin_expect(!!(x), 0)

int capped(int total, int n) {
  if (n <= 0)
    return total;
  // CHECK: warning[removed-check]: {{[a-z-]+}} removes this test for overflow, because it assumes that signed arithmetic does not overflow
  // CHECK-NEXT: arithmetic.c:[[@LINE+1]]:17, in capped
  if (total + n < total)
    return INT_MAX;
  // CHECK: the assumption comes from here
  // CHECK: such as: total = {{[0-9]+}}; n = {{[0-9]+$}}
  return total + n;
}

int any_sign(int a, int b) {
  int sum = a + b;
  // CHECK: warning[removed-check]: instcombine removes
  // CHECK-NEXT: arithmetic.c:[[@LINE+1]]:
  if (unlikely(sum < a))
    abort();
  // CHECK: only the sign of the other operand is still tested
  return sum;
}

int both_positive(int a, int b) {
  // CHECK: warning[removed-check]
  // CHECK-NEXT: arithmetic.c:[[@LINE+1]]:34,
  return a > 0 && b > 0 && a + b < 0;
}

// CHECK: warning[removed-check]
// CHECK-NEXT: arithmetic.c:[[@LINE+1]]:
int difference(int x, int y) { return y > 0 && x - y > x; }

int negated(int x) {
  if (x < 0)
    x = -x;
  // CHECK: warning[removed-check]
  // CHECK-NEXT: arithmetic.c:[[@LINE+2]]:
  // CHECK: such as: x = -2147483648
  return x < 0;
}

// CHECK: warning[removed-check]
// CHECK-NEXT: arithmetic.c:[[@LINE+1]]:
int product(int x, int y) { return y != 0 && x * y / y != x; }

// CHECK: warning[removed-check]: {{.*}} test for pointer overflow
// CHECK-NEXT: arithmetic.c:[[@LINE+2]]:32,
int past_end(char *p, char *end, unsigned n) {
  return p + n >= end || p + n < p;
}

// CHECK: warning[removed-check]: {{.*}} not the minimum signed value
// CHECK-NEXT: arithmetic.c:[[@LINE+2]]:
// CHECK: such as: n = -2147483648
int magnitude(int n) { return abs(n) < 0; }

// CHECK: warning[removed-check]: {{.*}} a shift is by less than the width
// CHECK-NEXT: arithmetic.c:[[@LINE+1]]:
int shifted(int n) { return !(1 << n); }

int quotient(int a, int b) {
  int q = a / b;
  // CHECK: warning[removed-check]: {{.*}} the divisor is not zero
  // CHECK-NEXT: arithmetic.c:[[@LINE+2]]:
  // CHECK: b = 0
  if (b == 0)
    return -1;
  return q;
}

// The warnings do not change the verdict.
// CHECK: verdict: ok
