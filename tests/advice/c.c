// Mistakes that C programmers make, each with a twin that follows the advice.
// RUN: %emit-ir -g %s -o %t.ll && %advice %s %t.ll

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

int One = 1, Zero, Sink;
int *Null;
void use(int Value) { Sink = Value; }

void bad_local(void) {
  int Count;
  use(Count); // bad_local: uninitialized-load `= 0`
}
void good_local(void) {
  int Count = 0;
  use(Count);
}

void bad_heap(void) {
  // bad_heap: uninitialized-load `calloc`
  use(*(int *)malloc(4));
}
void good_heap(void) { use(*(int *)calloc(1, 4)); }

int sign(int Value) {
  if (Value)
    return 1;
} // bad_return: uninitialized-load without a `return`
void bad_return(void) { use(sign(Zero)); }
void good_return(void) { use(sign(One)); }

void bad_overflow(void) {
  // bad_overflow: broken-flag signed overflow
  use(INT_MAX + One);
}
void good_overflow(void) { use(__builtin_add_overflow(INT_MAX, One, &Sink)); }

int Table[4];
void bad_pointer(void) {
  // bad_pointer: broken-flag compare indices
  use(Table + 9 * One < Table + 4);
}
void good_pointer(void) { use(9 * One < 4); }

struct Pair {
  int First, Second;
};
void bad_member(void) {
  // bad_member: broken-flag `offsetof`
  use(!&((struct Pair *)Null)->Second);
}
void good_member(void) { use(__builtin_offsetof(struct Pair, Second)); }

void bad_abs(void) {
  // bad_abs: broken-flag as unsigned
  use(abs(INT_MIN + Zero));
}
void good_abs(void) { use(-(unsigned)(INT_MIN + Zero)); }

void bad_count(void) {
  // bad_count: broken-flag `__builtin_clzg`
  use(__builtin_clz(Zero));
}
void good_count(void) { use(__builtin_clzg((unsigned)Zero, 32)); }

void bad_shift(void) {
  // bad_shift: oversized-shift `1ULL << n`
  use(1 << 32 * One);
}
void good_shift(void) { use(1ULL << 32 * One); }

void bad_convert(void) {
  // bad_convert: conversion-out-of-range clamp
  use(1e20 * One);
}
void good_convert(void) { use(1e20 * One < INT_MAX ? 1e20 * One : INT_MAX); }

void bad_divide(void) {
  // bad_divide: division-overflow wider type
  use(INT_MIN / -One);
}
void good_divide(void) { use((long)INT_MIN / -One); }

void bad_null(void) {
  // bad_null: null-dereference test the pointer
  use(*Null);
}
void good_null(void) { use(Null ? *Null : 0); }

__attribute__((nonnull)) int declared(int *Value) { return !Value; }
int plain(int *Value) { return !Value; }
void bad_nonnull(void) {
  // bad_nonnull: broken-attribute a declaration says `nonnull`
  declared(Null);
}
void good_nonnull(void) { plain(Null); }

void eight(int Values[static 8]) {}
void bad_static(void) {
  // bad_static: broken-attribute `a[static N]`
  eight(Table);
}
void good_static(void) { eight((int[8]){0}); }

void bad_bool(void) {
  bool Flag;
  memset(&Flag, 2, 1);
  use(Flag); // bad_bool: broken-attribute a `bool` holds
}
void good_bool(void) {
  bool Flag;
  memset(&Flag, 2, 1);
  use(*(unsigned char *)&Flag != 0);
}

_Alignas(16) float Floats[8];
void bad_vector(void) {
  // bad_vector: misaligned-access `_mm_loadu_ps`
  use(_mm_load_ps(Floats + One)[0]);
}
void good_vector(void) { use(_mm_loadu_ps(Floats + One)[0]); }

_Alignas(4) char Bytes[8];
char *Odd = Bytes + 1;
void bad_cast(void) {
  // bad_cast: misaligned-access `_Alignas(T)`
  use(*(int *)Odd);
}
void good_cast(void) { memcpy(&Sink, Odd, 4); }

void bad_copy(void) {
  // bad_copy: broken-attribute never cast
  memcpy(&Sink, (int *)Odd, 4);
}
void good_copy(void) { memcpy(&Sink, Odd, 4); }

void bad_bounds(void) {
  // bad_bounds: out-of-bounds final zero
  strcpy(malloc(2), "ab");
}
void good_bounds(void) { strcpy(malloc(3), "ab"); }

void bad_realloc(void) {
  int *Old = calloc(1, 4), *New = realloc(Old, 64);
  use(*Old); // bad_realloc: use-after-free after `realloc`
}
void good_realloc(void) { use(*(int *)realloc(calloc(1, 4), 64)); }

void bad_literal(void) {
  char *Text = "text";
  *Text = 'n'; // bad_literal: write-to-constant a string literal
}
void good_literal(void) {
  char Text[] = "text";
  *Text = 'n';
}

const int Limit = 1;
void bad_const(void) {
  // bad_const: write-to-constant remove `const`
  *(int *)&Limit = 2;
}
void good_const(void) { One = 2; }

void bad_overlap(void) {
  // bad_overlap: overlapping-copy `memmove`
  memcpy(Bytes, Bytes + 1, 4);
}
void good_overlap(void) { memmove(Bytes, Bytes + 1, 4); }

void bad_alias(void) {
  float Real = One;
  use(*(int *)&Real); // bad_alias: broken-tbaa `memcpy`
}
void good_alias(void) {
  union {
    float Real;
    int Bits;
  } Both = {One};
  use(Both.Bits);
}

void twice(int *restrict To, int *From) {
  *To = 1;
  *From = 2; // bad_restrict: broken-noalias remove `restrict`
}
void bad_restrict(void) { twice(Table, Table); }
void good_restrict(void) { twice(Table, Table + 1); }

__attribute__((const)) int reads(void) {
  // bad_pure: broken-effects change `const` to `pure`
  return One;
}
__attribute__((pure)) int onlyReads(void) { return One; }
void bad_pure(void) { use(reads()); }
void good_pure(void) { use(onlyReads()); }

void bad_loop(void) {
  // bad_loop: broken-progress correct the condition
  for (unsigned char Odd = One; Odd != 0; Odd += 2)
    ;
}
void good_loop(void) {
  for (unsigned char Odd = One; Odd != 1; Odd += 2)
    ;
}

void bad_unreachable(void) {
  if (One)
    __builtin_unreachable(); // bad_unreachable: unreachable-reached `abort()`
}
void good_unreachable(void) {
  if (Zero)
    __builtin_unreachable();
}

void bad_assume(void) {
  // bad_assume: false-assumption `__builtin_assume`
  __builtin_assume(Zero);
}
void good_assume(void) { __builtin_assume(One); }

void bad_type(void) {
  // bad_type: call-type-mismatch write a wrapper
  ((void (*)(long))use)(1);
}
void good_type(void) { use(1); }

void bad_format(void) {
  // bad_format: format-mismatch `-Wformat`
  printf("%s", One);
}
void good_format(void) { printf("%d", One); }
