// Tests that are sound, that are dead anyway, or that the user did not write.

// RUN: irwhy %s -O2 --inputs=50 --solver-effort=0 > %t
// RUN: FileCheck %s --implicit-check-not=removed-check < %t
// CHECK: verdict: ok

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define WRAPS(a, b) ((a) + (b) < (a))
#define REQUIRE(p)                                                             \
  if (!(p))                                                                    \
  return -1
#define RELEASE(p)                                                             \
  if (p)                                                                       \
  free(p)
#define CLEAR(p) memset(p, 0, 8)

int before(int total, int n) { return n > 0 && total > INT_MAX - n; }
int wraps_by_rule(unsigned a, unsigned b) { return a + b < a; }
int could_overflow(int a, int b) { return a + 1 < b + 1; }
int promoted(short a, short b) { return b > 0 && a + b < a; }
int in_range(int a) { return a >= 0 && a < 100 && a + 1 < a; }
int from_macro(int a) { return WRAPS(a, 5); }
int two_offsets(char *p, unsigned n) { return n >= 6 && p + 2 > p + n; }

int is_empty(int begin, int size) {
  int end = begin + size;
  return begin > end;
}

int underruns(char *base, long offset) {
  char *p = base + offset;
  return p < base;
}

int counted(const char *s) {
  int n = 0;
  while (*s++)
    n++;
  return n < 0;
}

int null_in_macros(int *p) {
  *p = 1;
  REQUIRE(p);
  RELEASE(p);
  return 0;
}

int used_in_macro(char *p) {
  CLEAR(p);
  if (!p)
    return -1;
  return 0;
}

static int get(int *p) { return p ? *p : 0; }
int inlined(int *p) {
  *p = 1;
  return get(p);
}

int tested_twice(int *p) {
  if (!p)
    return 0;
  *p = 1;
  if (!p)
    return 1;
  return 2;
}

void note(int);

// instcombine sinks the load past the test, which therefore stays.
int sunk(int *p) {
  int second = p[1];
  if (!p) {
    note(0);
    return -1;
  }
  note(second);
  return 0;
}

void habit(int *p, int a) {
  *p = 1;
  if (a)
    note(1);
  if (p && *p)
    note(2);
}
