// The x86 intrinsics give what the processor gives.
//
// REQUIRES: avx2, bmi2
// RUN: clang -w -mavx2 -mbmi -mbmi2 %s -o %t && %t > %t.native
// RUN: irwhy run %s --cflag=-mavx2 --cflag=-mbmi --cflag=-mbmi2 | diff %t.native -
// RUN: irwhy %s -O2 --cflag=-mavx2 --cflag=-mbmi --cflag=-mbmi2

#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t State = 1;

/// Often small, or at the bounds of a narrower lane.
static uint64_t draw(void) {
  static const uint64_t Masks[] = {-1,     0x8000800080008000, 0x3F,
                                   0x1F1F, 0x0000002F0000002F, -1};
  State = (State * 6364136223846793005U) + 1442695040888963407U;
  return (State ^ (State >> 29)) & Masks[(State >> 40) % 6];
}

static void show(const char *Name, const void *Value, size_t Size) {
  uint64_t Words[4] = {0};
  memcpy(Words, Value, Size);
  printf("%s %lx %lx %lx %lx\n", Name, Words[0], Words[1], Words[2], Words[3]);
}

#define SHOW(Call)                                                             \
  {                                                                            \
    __auto_type Result = Call;                                                 \
    show(#Call, &Result, sizeof Result);                                       \
  }
#define BOTH(Name) SHOW(_mm_##Name(A, B)) SHOW(_mm256_##Name(X, Y))
#define SHIFT(Name, Lane)                                                      \
  SHOW(_mm_##Name##_##Lane(A, B))                                              \
  SHOW(_mm256_##Name##_##Lane(X, B))                                           \
  SHOW(_mm_##Name##i_##Lane(A, (int)N))                                        \
  SHOW(_mm256_##Name##i_##Lane(X, (int)N))

static void scalars(uint64_t M, uint64_t N) {
  SHOW(__bextr_u32(M, N));
  SHOW(__bextr_u64(M, N));
  SHOW(_bzhi_u32(M, N));
  SHOW(_bzhi_u64(M, N));
  SHOW(_pdep_u32(M, N));
  SHOW(_pdep_u64(M, N));
  SHOW(_pext_u32(M, N));
  SHOW(_pext_u64(M, N));
}

static void vectors(__m256i X, __m256i Y, uint64_t N) {
  __m128i A = _mm256_extracti128_si256(X, 1), B = _mm256_castsi256_si128(Y);
  SHIFT(sll, epi16);
  SHIFT(sll, epi32);
  SHIFT(sll, epi64);
  SHIFT(srl, epi16);
  SHIFT(srl, epi32);
  SHIFT(srl, epi64);
  SHIFT(sra, epi16);
  SHIFT(sra, epi32);
  BOTH(sllv_epi32);
  BOTH(sllv_epi64);
  BOTH(srlv_epi32);
  BOTH(srlv_epi64);
  BOTH(srav_epi32);
  BOTH(packs_epi16);
  BOTH(packs_epi32);
  BOTH(packus_epi16);
  BOTH(packus_epi32);
  BOTH(hadd_epi16);
  BOTH(hadd_epi32);
  BOTH(hadds_epi16);
  BOTH(hsub_epi16);
  BOTH(hsub_epi32);
  BOTH(hsubs_epi16);
  BOTH(madd_epi16);
  BOTH(maddubs_epi16);
  BOTH(mulhi_epi16);
  BOTH(mulhi_epu16);
  BOTH(mulhrs_epi16);
  BOTH(avg_epu8);
  BOTH(avg_epu16);
  BOTH(sign_epi8);
  BOTH(sign_epi32);
  BOTH(sad_epu8);
  BOTH(shuffle_epi8);
  SHOW(_mm256_blendv_epi8(X, Y, X + Y));
  SHOW(_mm256_movemask_epi8(X));
  SHOW(_mm256_movemask_ps((__m256)X));
  SHOW(_mm_movemask_pd((__m128d)A));
}

static __m256i drawVector(void) {
  __m256i Vector = {0};
  for (int Index = 0; Index != 4; ++Index)
    Vector[Index] = (long long)draw();
  return Vector;
}

int main(void) {
  for (int Round = 0; Round != 60; ++Round) {
    uint64_t M = draw(), N = draw();
    __m256i X = drawVector(), Y = drawVector();
    scalars(M, N);
    vectors(X, Y, N);
  }
  return 0;
}
