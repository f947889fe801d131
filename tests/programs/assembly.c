// The idioms of inline assembly that ordinary programs have.
//
// RUN: clang -w -mxsave %s -o %t && %t > %t.native
// RUN: irwhy run %s -mxsave | diff %t.native -
// RUN: irwhy %s -O2 -mxsave
//
// Any other instruction is named.
// RUN: %exits 3 irwhy run %s -mxsave -DOTHER | FileCheck %s
// CHECK: does not support inline assembly with `bswap $0`

#include <cpuid.h>
#include <stdint.h>
#include <stdio.h>
#include <x86intrin.h>

static uint64_t cycles(void) {
  uint32_t Low = 0, High = 0;
  __asm__ volatile("lfence\n\trdtsc" : "=a"(Low), "=d"(High));
  return (uint64_t)High << 32 | Low;
}

int main(void) {
  unsigned A = 0, B = 0, C = 0, D = 0;
  __get_cpuid(1, &A, &B, &C, &D);
  printf("sse2 %d\n", (D & bit_SSE2) != 0);
  __asm__("cpuid"
          : "=a"(A), "=b"(B), "=c"(C), "=d"(D)
          : "a"(0x80000001), "c"(0));
  printf("long mode %d\n", (D & bit_LM) != 0);
  __asm__("xgetbv" : "=a"(A), "=d"(D) : "c"(0));
  printf("saved %u %d\n", A & 3, A == (unsigned)_xgetbv(0));

  uint64_t Start = cycles();
  __asm__ volatile("pause");
  __asm__ volatile("rep; nop" ::: "memory");
  __asm__ volatile("lock; addl $0,-4(%%rsp)" ::: "memory", "cc");
  __asm__ volatile("mfence # all of them" ::: "memory");
  _mm_pause();
  _mm_setcsr(_mm_getcsr());
  printf("time passes %d\n", __rdtsc() > Start);
#ifdef OTHER
  __asm__("bswap %0" : "+r"(A));
#endif
}
