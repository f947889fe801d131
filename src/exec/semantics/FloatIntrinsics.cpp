// Intrinsics on floating-point values. Most are a case in computeLane(); one
// that is a function of libm needs only a line in HostMath.def. Semantics.h has
// the other steps of adding an intrinsic.

#include "exec/Machine.h"
#include "exec/semantics/FloatSign.h"
#include "exec/semantics/HostMath.h"
#include "exec/semantics/Rounding.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/APSInt.h"

using namespace llvm;

namespace irwhy::exec {

std::optional<RoundingMode> roundingOf(Intrinsic::ID Which) {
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

/// Multiplies as compiler-rt's __powidf2 does, though any order is allowed.
static Scalar raise(Machine &M, const FloatOperation &X, const Scalar &Power) {
  APInt Exponent = M.concrete(Power);
  APFloat One = APFloat::getOne(X[0].getSemantics()), Product = One,
          Square = X[0];
  for (APInt Left = Exponent.abs(); !Left.isZero(); Left.lshrInPlace(1)) {
    if (Left[0])
      Product = Product * Square;
    Square = Square * Square;
  }
  Scalar Result = X.yield(Exponent.isNegative() ? One / Product : Product);
  M.makeNondet(Result, "the last bits of a math function's result");
  return Power.Marks ? M.derive(Result.Bits, {&Result, &Power}) : Result;
}

static Scalar convertWhole(Machine &M, const FloatOperation &X,
                           const APFloat &Number, unsigned Width) {
  APSInt Whole(Width, /*isUnsigned=*/false);
  bool Ignored = false;
  if (Number.convertToInteger(Whole, APFloat::rmNearestTiesToAway, &Ignored) !=
      APFloat::opInvalidOp)
    return X.yieldBits(Whole);
  raiseFlags(M, APFloat::opInvalidOp);
  Scalar Result = X.yieldBits(APInt::getSignedMinValue(Width));
  M.makeNondet(Result, "the integer that a float rounds to if it does not fit");
  return Result;
}

static APFloat::opStatus roundWhole(APFloat &Number, RoundingMode Mode) {
  return Number.roundToIntegral(Mode);
}

static APFloat::opStatus roundWholeQuietly(APFloat &Number, RoundingMode Mode) {
  return APFloat::opStatus(Number.roundToIntegral(Mode) & ~APFloat::opInexact);
}

static APFloat::opStatus scaleBy(APFloat &Number, int Exponent,
                                 RoundingMode Mode) {
  APFloat Given = std::exchange(Number, scalbn(Number, Exponent, Mode));
  if (!Given.isFiniteNonZero() || scalbn(Number, -Exponent, Mode) == Given)
    return APFloat::opOK;
  return APFloat::opStatus(
      APFloat::opInexact |
      (Exponent > 0 ? APFloat::opOverflow : APFloat::opUnderflow));
}

/// One of the two results of llvm.frexp, llvm.modf or llvm.sincos.
static Scalar computePart(Machine &M, const CallBase &Call, Intrinsic::ID Which,
                          Type *Ty, LaneOperands In, bool IsSecond) {
  if (Which == Intrinsic::sincos)
    return computeOnHost(M, Call, *findHostFunction(IsSecond ? "cos" : "sin"),
                         Ty, In);
  FloatOperation X(M, Call, Ty, In);
  if (Which == Intrinsic::modf) {
    APFloat Whole = X[0];
    Whole.roundToIntegral(APFloat::rmTowardZero);
    APFloat Fraction = X[0].isInfinity() ? APFloat::getZero(X[0].getSemantics())
                                         : X[0] - Whole;
    return X.yield(IsSecond ? Whole : APFloat::copySign(Fraction, X[0]));
  }
  int Exponent = 0;
  APFloat Fraction = frexp(X[0], Exponent, APFloat::rmNearestTiesToEven);
  if (!IsSecond)
    return X.yield(Fraction);
  unsigned Width =
      Call.getType()->isStructTy()
          ? Call.getType()->getStructElementType(1)->getScalarSizeInBits()
          : 32;
  Scalar Result =
      X.yieldBits(Scalar::integer(Width, X[0].isFinite() ? Exponent : 0).Bits);
  if (!X[0].isFinite())
    M.makeNondet(Result, "the exponent of an infinity or a NaN");
  return Result;
}

static bool takesInteger(Intrinsic::ID Which) {
  return Which == Intrinsic::is_fpclass || Which == Intrinsic::ldexp ||
         Which == Intrinsic::powi;
}

static Scalar multiplyAdd(Machine &M, const CallBase &Call,
                          const FloatOperation &X, bool MustFuse) {
  auto Fuse = [&](APFloat &Number, RoundingMode Mode) {
    return Number.fusedMultiplyAdd(X[1], X[2], Mode);
  };
  auto Yield = [&](const APFloat &Number) { return X.yield(Number); };
  if (MustFuse)
    return computeRounded(M, Call, X[0], Fuse, Yield);

  bool Differs = false;
  auto Separate = [&](APFloat &Number, RoundingMode Mode) {
    APFloat Fused = Number;
    Fuse(Fused, Mode);
    unsigned Status = Number.multiply(X[1], Mode);
    Status |= Number.add(X[2], Mode);
    Differs |= !Number.bitwiseIsEqual(Fused);
    return APFloat::opStatus(Status);
  };
  Scalar Result = computeRounded(M, Call, X[0], Separate, Yield);
  if (Differs)
    M.makeNondet(Result, "whether llvm.fmuladd rounds once or twice");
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
  StringRef Name = Intrinsic::getBaseName(Which).split('.').second;
  if (const HostFunction *OnHost = findHostFunction(Name))
    return computeOnHost(M, Call, *OnHost, Ty, In);
  if (Which == Intrinsic::fabs || Which == Intrinsic::copysign)
    return changeSign(M, Call,
                      Which == Intrinsic::fabs ? SignChange::Clear
                                               : SignChange::Copy,
                      Ty, In);
  FloatOperation X(M, Call, Ty, takesInteger(Which) ? In.take_front() : In);
  auto Yield = [&](const APFloat &Number) { return X.yield(Number); };
  if (Which == Intrinsic::rint || Which == Intrinsic::nearbyint)
    return computeRounded(
        M, Call, X[0],
        Which == Intrinsic::rint ? roundWhole : roundWholeQuietly, Yield);
  if (std::optional<RoundingMode> Mode = roundingOf(Which)) {
    APFloat Rounded = X[0];
    Rounded.roundToIntegral(*Mode);
    return X.yield(Rounded);
  }
  if (Extremum Extreme = extremumOf(Which)) {
    Scalar Result = X.yield(Extreme(X[0], X[1]));
    if (X.mayHaveSignalingNaN() || (X[0].isZero() && X[1].isZero()))
      M.makeNondet(Result,
                   "the minimum or maximum of zeros or a signaling NaN");
    return Result;
  }

  switch (Which) {
  case Intrinsic::canonicalize:
    return X.yield(X[0].isNaN() ? X[0].makeQuiet() : X[0]);
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return multiplyAdd(M, Call, X, Which == Intrinsic::fma);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return convertSaturating(X, Call.getType()->getScalarSizeInBits(),
                             Which == Intrinsic::fptosi_sat);
  case Intrinsic::lround:
  case Intrinsic::llround:
  case Intrinsic::lrint:
  case Intrinsic::llrint: {
    auto Convert = [&](const APFloat &Number) {
      return convertWhole(M, X, Number,
                          Call.getType()->isIntOrIntVectorTy()
                              ? Call.getType()->getScalarSizeInBits()
                              : 64);
    };
    return Name.ends_with("rint")
               ? computeRounded(M, Call, X[0], roundWhole, Convert)
               : Convert(X[0]);
  }
  case Intrinsic::powi:
    return raise(M, X, In[1]);
  case Intrinsic::is_fpclass: {
    Scalar Result = X.yieldBits(APInt(1, (X[0].classify() & In[1].low()) != 0));
    if (In[0].has(mark::Loose) && isPowerOf2_64(In[1].low() & fcNan))
      Result.absorb(mark::Nondet, In[0].Origin);
    return Result;
  }
  case Intrinsic::ldexp: {
    APInt Given = M.concrete(In[1]);
    int Exponent =
        int(Given.sext(Given.getBitWidth() + 32).truncSSat(24).getSExtValue());
    Scalar Result = computeRounded(
        M, Call, X[0],
        [&](APFloat &Number, RoundingMode Mode) {
          return scaleBy(Number, Exponent, Mode);
        },
        Yield);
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
  bool TakesOnlyFloats = all_of(
      seq(std::min<size_t>(In.size(), Call.arg_size())), [&](size_t Index) {
        return Call.getArgOperand(Index)->getType()->getScalarType() == Ty;
      });
  if (!Ty->isFloatingPointTy() || !(TakesOnlyFloats || takesInteger(Which)))
    return std::nullopt;

  if (is_contained({Intrinsic::frexp, Intrinsic::modf, Intrinsic::sincos},
                   Which)) {
    Lanes Parts;
    for (bool IsSecond : {false, true})
      Parts.append(mapLanes(In, [&](LaneOperands Lane) {
        return computePart(M, Call, Which, Ty, Lane, IsSecond);
      }));
    return Parts;
  }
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
