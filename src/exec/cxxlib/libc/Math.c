// The functions of <math.h> that others express, and imaxdiv.

#include <inttypes.h>
#include <math.h>

#define DEFINE_PRECISION(T, Suffix)                                            \
  T nextup##Suffix(T X) { return nextafter##Suffix(X, INFINITY); }             \
  T nextdown##Suffix(T X) { return nextafter##Suffix(X, -INFINITY); }          \
  T nexttoward##Suffix(T X, long double To) {                                  \
    if (X == To || isnan(To))                                                  \
      return (T)To;                                                            \
    return nextafter##Suffix(X, X < To ? INFINITY : -INFINITY);                \
  }                                                                            \
  int __fpclassify##Suffix(T X) { return fpclassify(X); }                      \
  int __isnan##Suffix(T X) { return isnan(X); }                                \
  int __isinf##Suffix(T X) { return isinf(X); }                                \
  int __finite##Suffix(T X) { return isfinite(X); }                            \
  int __signbit##Suffix(T X) { return signbit(X); }

DEFINE_PRECISION(float, f)
DEFINE_PRECISION(double, )
DEFINE_PRECISION(long double, l)

imaxdiv_t imaxdiv(intmax_t A, intmax_t B) { return (imaxdiv_t){A / B, A % B}; }
