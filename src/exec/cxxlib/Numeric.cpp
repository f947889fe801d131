// Functions of libc and compiler-rt that take or return a pair, which is passed
// in a way that only the compiler knows.

#include <cmath>
#include <cstdlib>

namespace {

template <typename T> struct Complex {
  T Real, Imaginary;

  bool isInfinite() const { return std::isinf(Real) || std::isinf(Imaginary); }
  bool isFinite() const {
    return std::isfinite(Real) && std::isfinite(Imaginary);
  }
  bool isLost() const { return std::isnan(Real) && std::isnan(Imaginary); }

  /// Keeps the direction of an infinity, and turns a NaN into zero.
  Complex tamed() const {
    auto Tame = [&](T Part) {
      return isInfinite() || std::isnan(Part)
                 ? std::copysign(T(std::isinf(Part)), Part)
                 : Part;
    };
    return {Tame(Real), Tame(Imaginary)};
  }
  Complex times(Complex Other) const {
    return {(Real * Other.Real) - (Imaginary * Other.Imaginary),
            (Real * Other.Imaginary) + (Imaginary * Other.Real)};
  }
  Complex scaled(T By) const { return {Real * By, Imaginary * By}; }
  Complex conjugate() const { return {Real, -Imaginary}; }
};

// Annex G of C: an infinity must not be lost to a NaN.

template <typename T> Complex<T> multiply(Complex<T> A, Complex<T> B) {
  Complex<T> Product = A.times(B);
  if (Product.isLost() && (A.isInfinite() || B.isInfinite()))
    return A.tamed().times(B.tamed()).scaled(INFINITY);
  return Product;
}

template <typename T> Complex<T> divide(Complex<T> A, Complex<T> B) {
  if (B.Real == 0 && B.Imaginary == 0)
    return A.scaled(std::copysign(T(INFINITY), B.Real));
  if (A.isInfinite() && B.isFinite())
    return A.tamed().times(B.conjugate()).scaled(INFINITY);
  if (A.isFinite() && B.isInfinite())
    return A.times(B.tamed().conjugate()).scaled(0);

  // Scaling by a power of two keeps the square of the divisor in range.
  int Exponent = 0;
  std::frexp(std::fmax(std::fabs(B.Real), std::fabs(B.Imaginary)), &Exponent);
  B = {std::scalbn(B.Real, -Exponent), std::scalbn(B.Imaginary, -Exponent)};
  Complex<T> Top = A.times(B.conjugate());
  T Bottom = B.times(B.conjugate()).Real;
  return {std::scalbn(Top.Real / Bottom, -Exponent),
          std::scalbn(Top.Imaginary / Bottom, -Exponent)};
}

} // namespace

#define DEFINE_COMPLEX(Name, T, Operation)                                     \
  extern "C" __complex__ T Name(T A, T B, T C, T D) {                          \
    auto [Real, Imaginary] = Operation<T>({A, B}, {C, D});                     \
    return __builtin_complex(Real, Imaginary);                                 \
  }

DEFINE_COMPLEX(__mulsc3, float, multiply)
DEFINE_COMPLEX(__muldc3, double, multiply)
DEFINE_COMPLEX(__mulxc3, long double, multiply)
DEFINE_COMPLEX(__divsc3, float, divide)
DEFINE_COMPLEX(__divdc3, double, divide)
DEFINE_COMPLEX(__divxc3, long double, divide)

div_t div(int A, int B) noexcept { return {A / B, A % B}; }
ldiv_t ldiv(long A, long B) noexcept { return {A / B, A % B}; }
lldiv_t lldiv(long long A, long long B) noexcept { return {A / B, A % B}; }
