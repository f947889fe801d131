#include "exec/semantics/Semantics.h"
#include "llvm/ADT/APSInt.h"
#include <cmath>

using namespace llvm;

namespace irwhy::exec {

static std::optional<RoundingMode> roundingOf(Intrinsic::ID Which) {
  switch (Which) {
  case Intrinsic::floor:
    return APFloat::rmTowardNegative;
  case Intrinsic::ceil:
    return APFloat::rmTowardPositive;
  case Intrinsic::trunc:
    return APFloat::rmTowardZero;
  case Intrinsic::round:
    return APFloat::rmNearestTiesToAway;
  case Intrinsic::roundeven:
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
    return APFloat::rmNearestTiesToEven;
  default:
    return std::nullopt;
  }
}

using Extremum = APFloat (*)(const APFloat &, const APFloat &);

static Extremum extremumOf(Intrinsic::ID Which) {
  switch (Which) {
  case Intrinsic::minnum:
    return minnum;
  case Intrinsic::maxnum:
    return maxnum;
  case Intrinsic::minimum:
    return minimum;
  case Intrinsic::maximum:
    return maximum;
  case Intrinsic::minimumnum:
    return minimumnum;
  case Intrinsic::maximumnum:
    return maximumnum;
  default:
    return nullptr;
  }
}

/// The functions that the host computes. All but sqrt may be rounded wrongly.
using HostFunction = double (*)(double, double);

static HostFunction hostFunctionOf(Intrinsic::ID Which) {
  switch (Which) {
  case Intrinsic::sqrt:
    return [](double X, double) { return std::sqrt(X); };
  case Intrinsic::sin:
    return [](double X, double) { return std::sin(X); };
  case Intrinsic::cos:
    return [](double X, double) { return std::cos(X); };
  case Intrinsic::tan:
    return [](double X, double) { return std::tan(X); };
  case Intrinsic::exp:
    return [](double X, double) { return std::exp(X); };
  case Intrinsic::exp2:
    return [](double X, double) { return std::exp2(X); };
  case Intrinsic::log:
    return [](double X, double) { return std::log(X); };
  case Intrinsic::log2:
    return [](double X, double) { return std::log2(X); };
  case Intrinsic::log10:
    return [](double X, double) { return std::log10(X); };
  case Intrinsic::pow:
    return [](double X, double Y) { return std::pow(X, Y); };
  default:
    return nullptr;
  }
}

static Scalar computeOnHost(Machine &M, Intrinsic::ID Which,
                            const FloatOperation &X, size_t Count) {
  APFloat Number(hostFunctionOf(Which)(X[0].convertToDouble(),
                                       X[Count - 1].convertToDouble()));
  bool Ignored = false;
  Number.convert(X[0].getSemantics(), APFloat::rmNearestTiesToEven, &Ignored);
  Scalar Result = X.yield(Number);
  if (Which != Intrinsic::sqrt)
    M.makeOpen(Result, "the last bits of a math function's result");
  return Result;
}

static Scalar multiplyAdd(Machine &M, const FloatOperation &X, bool MustFuse) {
  APFloat Fused = X[0];
  Fused.fusedMultiplyAdd(X[1], X[2], APFloat::rmNearestTiesToEven);
  if (MustFuse)
    return X.yield(Fused);
  APFloat Separate = X[0] * X[1] + X[2];
  Scalar Result = X.yield(Separate);
  if (!Separate.bitwiseIsEqual(Fused))
    M.makeOpen(Result, "whether llvm.fmuladd rounds once or twice");
  return Result;
}

static Scalar convertSaturating(const FloatOperation &X, unsigned Width,
                                bool Signed) {
  // APFloat saturates, and gives zero for a NaN, just as these do.
  APSInt Whole(Width, !Signed);
  bool Ignored = false;
  X[0].convertToInteger(Whole, APFloat::rmTowardZero, &Ignored);
  return X.yieldBits(Whole);
}

static std::optional<Scalar> computeLane(Machine &M, const CallBase &Call,
                                         Intrinsic::ID Which, Type *Ty,
                                         LaneOperands In) {
  bool SecondIsInteger =
      Which == Intrinsic::is_fpclass || Which == Intrinsic::ldexp;
  FloatOperation X(M, Call, Ty, SecondIsInteger ? In.take_front() : In);
  if (std::optional<RoundingMode> Mode = roundingOf(Which)) {
    APFloat Rounded = X[0];
    Rounded.roundToIntegral(*Mode);
    return X.yield(Rounded);
  }
  if (Extremum Pick = extremumOf(Which)) {
    Scalar Result = X.yield(Pick(X[0], X[1]));
    if (X[0].isSignaling() || X[1].isSignaling() ||
        (X[0].isZero() && X[1].isZero()))
      M.makeOpen(Result, "the minimum or maximum of zeros or a signaling NaN");
    return Result;
  }
  if (hostFunctionOf(Which) && Ty->getPrimitiveSizeInBits() <= 64)
    return computeOnHost(M, Which, X, In.size());

  switch (Which) {
  case Intrinsic::fabs:
    return X.yield(abs(X[0]));
  case Intrinsic::copysign: {
    Scalar Result = X.yield(APFloat::copySign(X[0], X[1]));
    if (In[1].has(mark::Loose))
      Result.absorb(mark::Open, In[1].Origin);
    return Result;
  }
  case Intrinsic::canonicalize:
    return X.yield(X[0].isNaN() ? X[0].makeQuiet() : X[0]);
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return multiplyAdd(M, X, Which == Intrinsic::fma);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return convertSaturating(X, Call.getType()->getScalarSizeInBits(),
                             Which == Intrinsic::fptosi_sat);
  case Intrinsic::is_fpclass: {
    Scalar Result = X.yieldBits(APInt(1, (X[0].classify() & In[1].low()) != 0));
    if (In[0].has(mark::Loose) && isPowerOf2_64(In[1].low() & fcNan))
      Result.absorb(mark::Open, In[0].Origin);
    return Result;
  }
  case Intrinsic::ldexp: {
    APInt Given = M.concrete(In[1]);
    int Exponent =
        int(Given.sext(Given.getBitWidth() + 32).truncSSat(24).getSExtValue());
    Scalar Result =
        X.yield(scalbn(X[0], Exponent, APFloat::rmNearestTiesToEven));
    return In[1].Marks ? M.derive(Result.Bits, {&Result, &In[1]}) : Result;
  }
  default:
    return std::nullopt;
  }
}

std::optional<Lanes> floatIntrinsic(Machine &M, const CallBase &Call,
                                    Intrinsic::ID Which, Operands In) {
  if (In.empty())
    return std::nullopt;
  Type *Ty = Call.getArgOperand(0)->getType()->getScalarType();
  bool TakesOnlyFloats = all_of(Call.args(), [&](const Value *Given) {
    return Given->getType()->getScalarType() == Ty;
  });
  if (!Ty->isFloatingPointTy() ||
      !(TakesOnlyFloats || Which == Intrinsic::is_fpclass ||
        Which == Intrinsic::ldexp))
    return std::nullopt;

  bool IsKnown = true;
  Lanes Result = mapLanes(In, [&](LaneOperands Lane) {
    std::optional<Scalar> Computed = computeLane(M, Call, Which, Ty, Lane);
    IsKnown &= Computed.has_value();
    return Computed.value_or(Scalar());
  });
  if (!IsKnown)
    return std::nullopt;
  return Result;
}

} // namespace irwhy::exec
