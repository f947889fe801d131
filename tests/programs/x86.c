// The x86 intrinsics give what the processor gives.
//
// REQUIRES: avx2, bmi2, aes
// DEFINE: %{flags} = -mavx2 -mbmi -mbmi2 -mfma -mf16c -maes -mpclmul
// RUN: clang -w %{flags} %s -lm -o %t && %t > %t.native
// RUN: irwhy run %s %{flags} | diff %t.native -
// RUN: irwhy %s -O2 %{flags}

#include <immintrin.h>
#include <math.h>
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

static void bits(__m256i X, __m256i Y, uint64_t N) {
  __m128i A = _mm256_extracti128_si256(X, 1), B = _mm256_castsi256_si128(Y);
  SHOW(_mm256_permutevar_ps((__m256)X, Y));
  SHOW(_mm256_permutevar_pd((__m256d)X, Y));
  SHOW(_mm256_permutevar8x32_epi32(X, Y));
  SHOW(_mm256_blendv_ps((__m256)X, (__m256)Y, (__m256)(X + Y)));
  SHOW(_mm_blendv_pd((__m128d)A, (__m128d)B, (__m128d)(A + B)));
  SHOW(_mm_insert_ps((__m128)A, (__m128)B, 0x92));
  SHOW(_mm_mpsadbw_epu8(A, B, 6));
  SHOW(_mm256_mpsadbw_epu8(X, Y, 0x2B));
  SHOW(_mm_minpos_epu16(A));
  SHOW(_mm_testz_si128(A, B));
  SHOW(_mm256_testc_si256(X | Y, Y & (long long)(N & 1 ? -1 : N)));
  SHOW(_mm_testnzc_si128(A, B));
  SHOW(_mm_testz_ps((__m128)A, (__m128)B));
  SHOW(_mm_testc_pd((__m128d)A, (__m128d)B));
  SHOW(_mm256_testnzc_pd((__m256d)X, (__m256d)Y));

  unsigned long long Sum = 0;
  unsigned Difference = 0;
  SHOW(_addcarry_u64(N & 2, A[0], B[0], &Sum));
  SHOW(_subborrow_u32(N & 2, A[0], B[0], &Difference));
  SHOW(Sum + Difference);
  SHOW(_mm_crc32_u8(N, A[0]));
  SHOW(_mm_crc32_u16(N, A[0]));
  SHOW(_mm_crc32_u32(N, A[0]));
  SHOW(_mm_crc32_u64(N, A[0]));
  SHOW(_mm_clmulepi64_si128(A, B, 0x01));
  SHOW(_mm_clmulepi64_si128(A, B, 0x10));
  SHOW(_mm_aesenc_si128(A, B));
  SHOW(_mm_aesenclast_si128(A, B));
  SHOW(_mm_aesdec_si128(A, B));
  SHOW(_mm_aesdeclast_si128(A, B));
  SHOW(_mm_aesimc_si128(A));
  SHOW(_mm_aeskeygenassist_si128(A, 0x36));
}

#define STRINGS(Mode)                                                          \
  SHOW(_mm_cmpistri(A, B, Mode));                                              \
  SHOW(_mm_cmpistrm(A, B, Mode));                                              \
  SHOW(_mm_cmpestri(A, M, B, N, Mode));                                        \
  SHOW(_mm_cmpestrm(A, M, B, N, Mode));                                        \
  SHOW(_mm_cmpistra(A, B, Mode) * 4 + _mm_cmpistrc(A, B, Mode) * 2 +           \
       _mm_cmpestro(A, M, B, N, Mode));                                        \
  SHOW(_mm_cmpestrs(A, M, B, N, Mode) * 2 + _mm_cmpistrz(A, B, Mode));

/// Few letters, so that some match.
static __m128i drawString(void) {
  __v16qi Text = {0};
  for (int Index = 0; Index != 16; ++Index)
    Text[Index] = "aaaaaabbbb\x90\x90\x90\x90\x90"[(draw(), State >> 60)];
  return (__m128i)Text;
}

static void strings(__m128i A, __m128i B, int M, int N) {
  STRINGS(0x00);
  STRINGS(0x41);
  STRINGS(0x06);
  STRINGS(0x74);
  STRINGS(0x08);
  STRINGS(0x19);
  STRINGS(0x0C);
  STRINGS(0x4D);
  STRINGS(0x37);
}

static void memory(__m256i Mask, __m256i Indices) {
  static int Table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
  __m128i Half = _mm256_castsi256_si128(Mask);
  __m256i Narrow = Indices & _mm256_set1_epi32(7), Wide = Indices & 7;
  SHOW(_mm_lddqu_si128((__m128i *)(Table + 1)));
  SHOW(_mm256_maskload_epi32(Table + 3, Mask));
  SHOW(_mm_maskload_pd((double *)Table, Half));
  SHOW(_mm256_mask_i32gather_epi32(Indices, Table, Narrow, Mask, 8));
  SHOW(_mm256_i64gather_epi32(Table + 8, -Wide, 4));
  SHOW(_mm_i64gather_epi32(Table, _mm256_castsi256_si128(Wide), 1));
  SHOW(_mm_i32gather_epi64((long long *)Table, _mm256_castsi256_si128(Narrow),
                           4));
  _mm256_maskstore_epi64((long long *)Table, Mask, Indices);
  _mm_maskmoveu_si128(Half, Half, (char *)Table + 33);
  _mm_sfence();
  // A lane that is off may lie past the end.
  SHOW(_mm_maskload_epi32(Table + 15, _mm_set_epi32(0, 0, 0, -1)));
}

/// The IR does not say which NaN a result is.
#define REAL(Call)                                                             \
  {                                                                            \
    __auto_type Result = Call;                                                 \
    for (size_t At = 0; At != sizeof Result / sizeof Result[0]; ++At)          \
      Result[At] = isnan(Result[At]) ? 1234 : Result[At];                      \
    show(#Call, &Result, sizeof Result);                                       \
  }
#define PACKED(Name)                                                           \
  REAL(_mm_##Name##_ps(A, B));                                                 \
  REAL(_mm_##Name##_pd(C, D));                                                 \
  REAL(_mm256_##Name##_ps(X, Y));                                              \
  REAL(_mm256_##Name##_pd(U, V))
#define COMPARE(How)                                                           \
  SHOW(_mm256_cmp_ps(X, Y, How)) SHOW(_mm_cmp_sd(C, D, How + 16))
#define FIRST(How)                                                             \
  SHOW(_mm_comi##How##_ss(A, B)) SHOW(_mm_ucomi##How##_sd(C, D))
#define ROUND(How)                                                             \
  REAL(_mm256_round_ps(X, How));                                               \
  REAL(_mm_round_sd(C, D, How));                                               \
  REAL(_mm_cvtph_ps(_mm_cvtps_ph(A, How)))

static void reals(__m256 X, __m256 Y, __m256d U, __m256d V) {
  __m128 A = _mm256_extractf128_ps(X, 1), B = _mm256_castps256_ps128(Y);
  __m128d C = _mm256_extractf128_pd(U, 1), D = _mm256_castpd256_pd128(V);
  PACKED(min);
  PACKED(max);
  PACKED(hadd);
  PACKED(hsub);
  PACKED(addsub);
  REAL(_mm_min_ss(A, B));
  REAL(_mm_max_sd(C, D));
  REAL(_mm256_fmaddsub_ps(X, Y, X));
  REAL(_mm_fmsubadd_pd(C, D, C));
  REAL(_mm_dp_ps(A, B, 0xF5));
  REAL(_mm256_dp_ps(X, Y, 0x7E));
  REAL(_mm_dp_pd(C, D, 0x31));
  COMPARE(0);
  COMPARE(1);
  COMPARE(2);
  COMPARE(3);
  COMPARE(4);
  COMPARE(5);
  COMPARE(6);
  COMPARE(7);
  COMPARE(8);
  COMPARE(9);
  COMPARE(10);
  COMPARE(11);
  COMPARE(12);
  COMPARE(13);
  COMPARE(14);
  COMPARE(15);
  FIRST(eq);
  FIRST(lt);
  FIRST(le);
  FIRST(gt);
  FIRST(ge);
  FIRST(neq);
  ROUND(0);
  ROUND(1);
  ROUND(2);
  ROUND(3);
  ROUND(4);
  SHOW(_mm_cvtss_si32(A));
  SHOW(_mm_cvttss_si64(A));
  SHOW(_mm_cvtsd_si64(C));
  SHOW(_mm_cvttsd_si32(C));
  SHOW(_mm_cvtps_epi32(A));
  SHOW(_mm_cvtpd_epi32(C));
  SHOW(_mm_cvttpd_epi32(C));
  SHOW(_mm256_cvttps_epi32(X));
  SHOW(_mm256_cvtpd_epi32(U));
  REAL(_mm_cvtpd_ps(C));
  REAL(_mm256_cvtpd_ps(U));
  REAL(_mm_cvtsd_ss(A, C));
  // Processors differ in the last bits of these.
  __m128 Positive = _mm_set1_ps(1 + (float)(State >> 50));
  SHOW(fabsf((_mm_rcp_ps(Positive) * Positive)[2] - 1) < 1e-3);
  SHOW(fabsf(_mm_rsqrt_ss(Positive)[0] * sqrtf(Positive[0]) - 1) < 1e-3);
}

static double drawReal(void) {
  static const double Special[] = {0,   -0.0, NAN, INFINITY,
                                   2.5, -3.5, 3e9, -1e20};
  draw();
  return State >> 63 ? Special[(State >> 50) % 8]
                     : (double)(int)(State >> 30) / (1 << (State >> 20) % 30);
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
    bits(X, Y, N);
    memory(X, Y);
    __m128i Short = drawString(), Long = drawString();
    strings(N & 1 ? Short : _mm_srli_si128(Short, 14), Long, (int)(M % 23) - 4,
            (int)(N % 23) - 4);
    __m256 Floats[2];
    __m256d Doubles[2];
    for (int Index = 0; Index != 16; ++Index) {
      Floats[Index / 8][Index % 8] = (float)drawReal();
      Doubles[Index / 8][Index % 4] = drawReal();
    }
    reals(Floats[0], Floats[1], Doubles[0], Doubles[1]);
  }
  return 0;
}
