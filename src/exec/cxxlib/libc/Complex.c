// <complex.h>. Only the compiler knows how a complex number is passed, so these
// take it apart for a model, which has the host's libm compute the result.

#include <complex.h>
#include <math.h>

#define UNARY(Name, T, Suffix)                                                 \
  T complex c##Name##Suffix(T complex Z) {                                     \
    __irwhy_complex##Suffix(__real__ Z, __imag__ Z, 0, 0, #Name, &Z);          \
    return Z;                                                                  \
  }

// clang-format off
#define DEFINE_PRECISION(T, Suffix)                                            \
  void __irwhy_complex##Suffix(T, T, T, T, const char *Name, T complex *To);   \
  UNARY(acos, T, Suffix)                                                       \
  UNARY(acosh, T, Suffix)                                                      \
  UNARY(asin, T, Suffix)                                                       \
  UNARY(asinh, T, Suffix)                                                      \
  UNARY(atan, T, Suffix)                                                       \
  UNARY(atanh, T, Suffix)                                                      \
  UNARY(cos, T, Suffix)                                                        \
  UNARY(cosh, T, Suffix)                                                       \
  UNARY(exp, T, Suffix)                                                        \
  UNARY(log, T, Suffix)                                                        \
  UNARY(proj, T, Suffix)                                                       \
  UNARY(sin, T, Suffix)                                                        \
  UNARY(sinh, T, Suffix)                                                       \
  UNARY(sqrt, T, Suffix)                                                       \
  UNARY(tan, T, Suffix)                                                        \
  UNARY(tanh, T, Suffix)                                                       \
  T complex cpow##Suffix(T complex Z, T complex W) {                           \
    __irwhy_complex##Suffix(__real__ Z, __imag__ Z, __real__ W, __imag__ W,    \
                            "pow", &Z);                                        \
    return Z;                                                                  \
  }                                                                            \
  T cabs##Suffix(T complex Z) {                                                \
    return hypot##Suffix(__real__ Z, __imag__ Z);                              \
  }                                                                            \
  T carg##Suffix(T complex Z) { return atan2##Suffix(__imag__ Z, __real__ Z); }
// clang-format on

DEFINE_PRECISION(float, f)
DEFINE_PRECISION(double, )
DEFINE_PRECISION(long double, l)
