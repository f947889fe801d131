// Rounding modes and exception flags, against a native run.
//
// RUN: clang -w %s -lm -o %t && %t > %t.expected
// RUN: irwhy run %s | diff %t.expected -
// RUN: irwhy run %s -DSTRICT | diff %t.expected -
// RUN: irwhy explain %s -DSTRICT -O2 | FileCheck %s --check-prefix=STRICT
// STRICT: verdict: ok
//
// Without the pragma, passes fold these in the default mode, and are right to.
// RUN: not irwhy explain %s -O2 -Dvolatile= | FileCheck %s
// CHECK: FENV_ACCESS ON
// CHECK-NOT: miscompile

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef STRICT
#pragma STDC FENV_ACCESS ON
#endif

#define SHOW(X)                                                                \
  do {                                                                         \
    feclearexcept(FE_ALL_EXCEPT);                                              \
    volatile double Result = (X);                                              \
    int Raised = fetestexcept(FE_ALL_EXCEPT);                                  \
    printf("%s = %a, %x\n", #X, isnan(Result) ? 0 : Result, Raised);           \
  } while (0)

int main(void) {
  volatile double One = 1, Three = 3, Zero = 0, Huge = 1e308, Half = -2.5;
  volatile long Odd = (1L << 60) + 1;
  int Modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
  for (int I = 0; I != 4; ++I) {
    printf("%d ", fesetround(Modes[I]));
    printf("%x %d\n", fegetround(), __builtin_flt_rounds());
    SHOW(One / Three);
    SHOW(One - One);
    SHOW(One / Zero);
    SHOW(Zero / Zero);
    SHOW(Huge * Three);
    SHOW(One / Huge / Huge);
    SHOW(Huge * One + One);
    SHOW((float)(One / Three));
    SHOW(Odd);
    SHOW((int)Half);
    SHOW(sqrt(Three));
    SHOW(sqrt(Half));
    SHOW(log(Zero));
    SHOW(rint(Half));
    SHOW(nearbyint(Half));
    SHOW(lrint(Half));
    SHOW(ldexp(Three, -1075));
    SHOW(strtod("0.1", 0));
    printf("%.0f %.1f\n", Half, One / 4);
  }

  fenv_t Saved;
  feraiseexcept(FE_DIVBYZERO);
  feholdexcept(&Saved);
  fesetround(FE_UPWARD);
  SHOW(Huge + One);
  feupdateenv(&Saved);
  printf("%x %x %d\n", fegetround(), fetestexcept(FE_ALL_EXCEPT),
         fesetround(1));
  __builtin_set_flt_rounds(0);
  SHOW(One / 10);
  fesetenv(FE_DFL_ENV);
  printf("%x %x\n", fegetround(), fetestexcept(FE_ALL_EXCEPT));
}
