// <math.h>. A function that is also an intrinsic has that one's meaning.

#include "exec/libc/State.h"
#include "exec/libc/Variables.h"
#include "exec/semantics/HostMath.h"
#include "exec/semantics/Semantics.h"
#include <cerrno>
#include <cmath>

using namespace llvm;

namespace irwhy::exec::libc {

static Type *realType(const Call &C) {
  return C.Site.getArgOperand(0)->getType();
}

static Lanes apply(const Call &C, Intrinsic::ID Which, size_t Count) {
  SmallVector<Lanes, 3> Operands;
  for (const Scalar &Each : ArrayRef(C.Fixed).take_front(Count))
    Operands.push_back({Each});
  return *floatIntrinsic(C.M, C.Site, Which, Operands);
}

template <Intrinsic::ID Which> static Scalar asIntrinsic(const Call &C) {
  return apply(C, Which, C.Fixed.size()).front();
}

static Scalar scale(const Call &C) {
  Scalar Result = apply(C, Intrinsic::ldexp, 2).front();
  const fltSemantics &Format = realType(C)->getFltSemantics();
  if (APFloat(Format, C[0].Bits).isFiniteNonZero() &&
      !APFloat(Format, Result.Bits).isFiniteNonZero())
    C.fail(ERANGE, /*IsNondet=*/true);
  return Result;
}

/// The second part goes through a pointer.
template <Intrinsic::ID Which> static Scalar split(const Call &C) {
  Lanes Parts = apply(C, Which, 1);
  store(C.M, C[1],
        Which == Intrinsic::frexp ? Type::getInt32Ty(C.Site.getContext())
                                  : realType(C),
        {Parts[1]});
  return Parts[0];
}

static Scalar computeNamed(const Call &C, StringRef Name, size_t Count) {
  errno = 0;
  Scalar Result =
      computeOnHost(C.M, C.Site, *findHostFunction(Name), realType(C),
                    ArrayRef(C.Fixed).take_front(Count));
  if (int Errno = errno)
    C.fail(Errno, /*IsNondet=*/true);
  return Result;
}

static Scalar onHost(const Call &C) {
  Scalar Result = computeNamed(C, C.Name, C.Fixed.size());
  if (C.Name == "lgamma" && C.M.Libc.Statics.contains("signgam"))
    initialize(C.M, C.M.Libc.Statics["signgam"],
               Type::getInt32Ty(C.Site.getContext()),
               Scalar::integer(32, signgam));
  return Result;
}

static Scalar logGammaAndSign(const Call &C) {
  Scalar Result = computeNamed(C, "lgamma", 1);
  C.putInteger(C[1], 32, signgam);
  return Result;
}

static Scalar remainderAndQuotient(const Call &C) {
  FloatOperation X(C.M, C.Site, realType(C), ArrayRef(C.Fixed).take_front(2));
  int Quotient = 0;
  std::remquo(toHost<long double>(X[0]), toHost<long double>(X[1]), &Quotient);
  // glibc gives three bits of it, and LLVM folds a call to give them all.
  Scalar Low = X.yieldBits(Scalar::integer(32, Quotient).Bits);
  C.M.makeNondet(Low, "the high bits of remquo's quotient");
  store(C.M, C[2], Type::getInt32Ty(C.Site.getContext()), {Low});
  return computeNamed(C, "remainder", 2);
}

template <double (*Compute)(int, double)> static Scalar bessel(const Call &C) {
  // It takes a step for each order.
  C.M.Fuel -= std::abs(C.signedAt(0));
  C.M.spendStep();
  FloatOperation X(C.M, C.Site, C.Site.getArgOperand(1)->getType(), C[1]);
  Scalar Result = X.yield(APFloat(
      C.M.stopped() ? 0 : Compute(int(C.signedAt(0)), X[0].convertToDouble())));
  C.M.makeNondet(Result, "the last bits of a math function's result");
  return Result;
}

static Scalar sineAndCosine(const Call &C) {
  store(C.M, C[1], realType(C), {computeNamed(C, "sin", 1)});
  store(C.M, C[2], realType(C), {computeNamed(C, "cos", 1)});
  return number(0);
}

static Scalar exponentOf(const Call &C) {
  FloatOperation X(C.M, C.Site, realType(C), C.Fixed);
  if (!X[0].isFiniteNonZero())
    C.fail(EDOM, /*IsNondet=*/true);
  return X.yieldBits(APInt(32,
                           X[0].isInfinity()        ? INT32_MAX
                           : X[0].isFiniteNonZero() ? ilogb(X[0])
                                                    : INT32_MIN,
                           /*isSigned=*/true));
}

template <FPClassTest Classes> static Scalar isOfClass(const Call &C) {
  FloatOperation X(C.M, C.Site, realType(C), C.Fixed);
  bool Holds = (X[0].classify() & Classes) != 0;
  int Sign = Classes == fcInf && X[0].isNegative() ? -1 : 1;
  return X.yieldBits(APInt(32, Holds ? Sign : 0, /*isSigned=*/true));
}

static Scalar quietNaN(const Call &C) {
  if (!C.stringAt(C[0]).empty() || !C.Site.getType()->isFloatingPointTy()) {
    C.M.unsupported("a NaN with a payload from " + C.Name);
    return number(0);
  }
  return {
      APFloat::getQNaN(C.Site.getType()->getFltSemantics()).bitcastToAPInt()};
}

ArrayRef<Model> mathModels() {
  static constexpr Model Table[] = {
#define UNARY(Name) {#Name, "r:r", onHost},
#define BINARY(Name) {#Name, "r:rr", onHost},
#include "exec/semantics/HostMath.def"
      {"ceil", "r:r", asIntrinsic<Intrinsic::ceil>},
      {"floor", "r:r", asIntrinsic<Intrinsic::floor>},
      {"trunc", "r:r", asIntrinsic<Intrinsic::trunc>},
      {"round", "r:r", asIntrinsic<Intrinsic::round>},
      {"roundeven", "r:r", asIntrinsic<Intrinsic::roundeven>},
      {"rint", "r:r", asIntrinsic<Intrinsic::rint>},
      {"nearbyint", "r:r", asIntrinsic<Intrinsic::nearbyint>},
      {"lround", "l:r", asIntrinsic<Intrinsic::lround>},
      {"llround", "l:r", asIntrinsic<Intrinsic::llround>},
      {"lrint", "l:r", asIntrinsic<Intrinsic::lrint>},
      {"llrint", "l:r", asIntrinsic<Intrinsic::llrint>},
      {"fabs", "r:r", asIntrinsic<Intrinsic::fabs>},
      {"copysign", "r:rr", asIntrinsic<Intrinsic::copysign>},
      {"fmin", "r:rr", asIntrinsic<Intrinsic::minnum>},
      {"fmax", "r:rr", asIntrinsic<Intrinsic::maxnum>},
      {"fma", "r:rrr", asIntrinsic<Intrinsic::fma>},
      {"ldexp", "r:ri", scale},
      {"scalbn", "r:ri", scale},
      {"scalbln", "r:rl", scale},
      {"frexp", "r:rp", split<Intrinsic::frexp>},
      {"modf", "r:rp", split<Intrinsic::modf>},
      {"sincos", "v:rpp", sineAndCosine},
      {"remquo", "r:rrp", remainderAndQuotient},
      {"lgamma_r", "d:dp", logGammaAndSign},
      {"lgammaf_r", "f:fp", logGammaAndSign},
      {"lgammal_r", "e:ep", logGammaAndSign},
      {"jn", "d:id", bessel<jn>},
      {"yn", "d:id", bessel<yn>},
      {"fminimum", "r:rr", asIntrinsic<Intrinsic::minimum>},
      {"fmaximum", "r:rr", asIntrinsic<Intrinsic::maximum>},
      {"fminimum_num", "r:rr", asIntrinsic<Intrinsic::minimumnum>},
      {"fmaximum_num", "r:rr", asIntrinsic<Intrinsic::maximumnum>},
      {"ilogb", "i:r", exponentOf},
      {"isnan", "i:r", isOfClass<fcNan>},
      {"isinf", "i:r", isOfClass<fcInf>},
      {"finite", "i:r", isOfClass<fcFinite>},
      {"nan", "r:p", quietNaN},
  };
  return Table;
}

} // namespace irwhy::exec::libc
