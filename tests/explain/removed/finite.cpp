// RUN: irwhy %s -O2 -ffinite-math-only --inputs=200 > %t
// RUN: FileCheck %s --implicit-check-not=removed-check < %t
// RUN: irwhy %s -O2 --inputs=5 --solver-effort=0 > %t
// RUN: FileCheck %s --check-prefix=KEPT --implicit-check-not=removed-check < %t
// KEPT: verdict: ok

#include <cmath>

// CHECK: warning[removed-check]: {{.*}} test for NaN
// CHECK-NEXT: finite.cpp:[[@LINE+2]]:
// CHECK: such as: x = NaN
bool missing(double x) { return std::isnan(x); }

// CHECK: warning[removed-check]: {{.*}} test for NaN
// CHECK-NEXT: finite.cpp:[[@LINE+1]]:
bool unequal(const double *x) { return *x != *x; }

// CHECK: warning[removed-check]: {{.*}} test for infinity
// CHECK-NEXT: finite.cpp:[[@LINE+2]]:
// CHECK: such as: x = inf
bool endless(double x) { return std::isinf(x); }

bool never_missing(int i) { return std::isnan(double(i)); }
bool less(double a, double b) { return a < b; }
