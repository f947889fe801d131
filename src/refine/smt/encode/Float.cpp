// Floating-point arithmetic, comparison, conversion and intrinsics.

#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "refine/smt/encode/FloatOperation.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

using FloatOp = Term::FloatOp;

SymScalar compare(FloatOperation &X, FCmpInst::Predicate Predicate) {
  Context Z = X.bits(0).context();
  // A predicate has a bit for each of the four outcomes.
  auto If = [&](FCmpInst::Predicate Outcome, const Term &Holds) {
    return Z.truth(Predicate & Outcome) && Holds;
  };
  return X.yieldInteger(
      (If(FCmpInst::FCMP_OEQ, X[0].floatEquals(X[1])) ||
       If(FCmpInst::FCMP_OGT, X[1].floatLess(X[0])) ||
       If(FCmpInst::FCMP_OLT, X[0].floatLess(X[1])) ||
       If(FCmpInst::FCMP_UNO, X[0].floatIsNaN() || X[1].floatIsNaN()))
          .asBit());
}

SymScalar toInteger(FloatOperation &X, Type *From, unsigned Width, bool Signed,
                    bool Saturates) {
  Context Z = X.bits(0).context();
  APFloat Bound = scalbn(APFloat::getOne(From->getFltSemantics()),
                         int(Width - Signed), APFloat::rmNearestTiesToEven);
  Term Whole = X[0].roundToWhole(RoundingMode::TowardZero),
       Fits = !X.is(0, fcInf) && Whole.floatLess(X.number(Bound)) &&
              !Whole.floatLess(X.number(
                  Signed ? -Bound : APFloat::getZero(Bound.getSemantics()))),
       Least = Z.number(Signed ? APInt::getSignedMinValue(Width)
                               : APInt::getZero(Width));
  SymScalar Result = X.yieldInteger(Fits.select(
      Whole.floatToInteger(Width, Signed),
      X.is(0, fcNan).select(Least.like(0),
                            X.bits(0).isNegative().select(Least, ~Least))));
  if (!Saturates)
    Result.Poison |= !Fits;
  return Result;
}

SymScalar fromInteger(Encoder &E, const Operator &Cast, const SymScalar &In) {
  Term Float =
      In.Bits.integerToFloat(Cast.getType()->getScalarType()->getFltSemantics(),
                             Cast.getOpcode() == Instruction::SIToFP);
  SymScalar Result = derive(Float.floatBits(), In);
  E.Floats[Result.Bits.id()] = Float;
  if (Cast.hasPoisonGeneratingFlags())
    Result.Poison |= In.Bits.isNegative();
  return Result;
}

/// Takes -0.0 to be less than 0.0.
SymScalar extremum(FloatOperation &X, bool TakesLess, bool PrefersNumbers) {
  Term IsLess =
           X[0].floatLess(X[1]) || (X.is(0, fcNegZero) && X.is(1, fcPosZero)),
       TakesFirst = X[0].floatIsNaN().select(
           IsLess.context().truth(!PrefersNumbers),
           X[1].floatIsNaN().select(IsLess.context().truth(PrefersNumbers),
                                    TakesLess ? IsLess : !IsLess));
  return X.yield(TakesFirst.select(X[0], X[1]));
}

/// All that is known of such a function is that it is one, in every lane.
SymScalar transcendental(Encoder &E, FloatOperation &X, Intrinsic::ID Which,
                         Type *Ty, size_t Count) {
  SmallVector<Term, 2> Operands;
  for (size_t Index : seq(Count))
    Operands.push_back(X.bits(Index));
  E.mayDifferFromInterpreter(E.Z.truth(true));
  return X.yield(E.Z.apply(Intrinsic::getBaseName(Which) + " " + typeName(*Ty),
                           Operands, X.bits(0).width())
                     .asFloat(Ty->getFltSemantics()));
}

std::optional<SymScalar> computeLane(Encoder &E, const CallBase &Site,
                                     Intrinsic::ID Which, Type *Ty,
                                     LaneOperands In) {
  if (Which == Intrinsic::is_fpclass)
    return derive(isOfClass(In[0].Bits, Ty,
                            FPClassTest(In[1].Bits.constant()->getZExtValue()))
                      .asBit(),
                  In);
  FloatOperation X(E, Site, Ty, In);
  if (std::optional<RoundingMode> Mode = exec::roundingOf(Which))
    return X.yield(X[0].roundToWhole(*Mode));
  Term Sign = signMask(X.bits(0));
  switch (Which) {
  case Intrinsic::fabs:
    return X.yieldBits(X.bits(0) & ~Sign);
  case Intrinsic::copysign:
    return X.yieldBits((X.bits(0) & ~Sign) | (X.bits(1) & Sign));
  case Intrinsic::canonicalize:
    return X.yield(X[0], Ty, /*Quiets=*/true);
  case Intrinsic::sqrt:
    return X.yield(Term::compute(FloatOp::Sqrt, X[0]));
  case Intrinsic::fma:
    return X.yield(Term::compute(FloatOp::FusedMulAdd, {X[0], X[1], X[2]}));
  case Intrinsic::fmuladd: {
    Term Fused = Term::compute(FloatOp::FusedMulAdd, {X[0], X[1], X[2]}),
         Product = Term::compute(FloatOp::Mul, {X[0], X[1]});
    return X.yield(
        choose(E, "fused", Fused, 1)
            .bit(0)
            .select(Fused, Term::compute(FloatOp::Add, {Product, X[2]})));
  }
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    E.approximate(
        X.is(0, fcSNan) || X.is(1, fcSNan) ||
            (X.is(0, fcZero) && X.is(1, fcZero) && X.bits(0).ne(X.bits(1))),
        "the minimum or maximum of zeros or a signaling NaN");
    return extremum(X, Which == Intrinsic::minnum, true);
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum:
    return extremum(X, Which == Intrinsic::minimumnum, true);
  case Intrinsic::minimum:
  case Intrinsic::maximum:
    return extremum(X, Which == Intrinsic::minimum, false);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return toInteger(X, Ty, Site.getType()->getScalarSizeInBits(),
                     Which == Intrinsic::fptosi_sat, /*Saturates=*/true);
  default:
    break;
  }
  if (!is_contained({Intrinsic::acos, Intrinsic::asin, Intrinsic::atan,
                     Intrinsic::atan2, Intrinsic::cos, Intrinsic::cosh,
                     Intrinsic::exp, Intrinsic::exp2, Intrinsic::exp10,
                     Intrinsic::log, Intrinsic::log2, Intrinsic::log10,
                     Intrinsic::pow, Intrinsic::sin, Intrinsic::sinh,
                     Intrinsic::tan, Intrinsic::tanh},
                    Which))
    return std::nullopt;
  return transcendental(E, X, Which, Ty, In.size());
}

} // namespace

SymScalar floatOperator(Encoder &E, const Operator &Op, LaneOperands In) {
  Type *From = Op.getOperand(0)->getType()->getScalarType(),
       *To = Op.getType()->getScalarType();
  if (From->isIntegerTy())
    return fromInteger(E, Op, In[0]);
  FloatOperation X(E, Op, From, In);
  auto Arithmetic = [&](FloatOp Which) {
    return X.yield(Term::compute(Which, {X[0], X[1]}));
  };
  switch (Op.getOpcode()) {
  case Instruction::FNeg:
    return X.yieldBits(X.bits(0) ^ signMask(X.bits(0)));
  case Instruction::FAdd:
    return Arithmetic(FloatOp::Add);
  case Instruction::FSub:
    return Arithmetic(FloatOp::Sub);
  case Instruction::FMul:
    return Arithmetic(FloatOp::Mul);
  case Instruction::FDiv:
    return Arithmetic(FloatOp::Div);
  case Instruction::FRem:
    E.approximate("`frem`");
    return X.yieldBits(
        E.Z.apply("frem", {X.bits(0), X.bits(1)}, X.bits(0).width()));
  case Instruction::FCmp:
    return compare(X, cast<FCmpInst>(Op).getPredicate());
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return X.yield(X[0].convertFloat(To->getFltSemantics()), To);
  default:
    return toInteger(X, From, To->getIntegerBitWidth(),
                     Op.getOpcode() == Instruction::FPToSI, false);
  }
}

void applyFastMathFlags(Encoder &E, const Instruction &I, SymValue &Result,
                        Operands Arguments) {
  if (!isa<FPMathOperator>(I) || !I.getFastMathFlags().any())
    return;
  auto Apply = [&](const SymScalar &Lane, Type *Ty) {
    return FloatOperation(E, I, Ty, {}).yieldBits(Lane.Bits);
  };
  Term IsBroken = E.Z.truth(false);
  for (auto [Value, Operand] : zip(Arguments, I.operands()))
    for (auto [Lane, Leaf] :
         zip_equal(Value, E.Types.of(Operand->getType()).Leaves))
      if (Leaf.Ty->isFloatingPointTy())
        IsBroken |= Apply(Lane, Leaf.Ty).Poison;
  for (auto [Lane, Leaf] : zip_equal(Result, E.Types.of(I.getType()).Leaves)) {
    Term Poison = Lane.Poison || IsBroken;
    Lane = Apply(Lane, Leaf.Ty);
    Lane.Poison |= Poison;
  }
}

std::optional<SymValue> floatIntrinsic(Encoder &E, const CallBase &Site,
                                       Intrinsic::ID Which, Operands In) {
  Type *Ty = In.empty() ? nullptr : Site.getArgOperand(0)->getType();
  if (!Ty || !Ty->isFPOrFPVectorTy() ||
      (Which != Intrinsic::is_fpclass &&
       any_of(Site.args(),
              [&](const Use &Each) { return Each->getType() != Ty; })))
    return std::nullopt;
  return tryMapLanes(In, [&](LaneOperands Lane) {
    return computeLane(E, Site, Which, Ty->getScalarType(), Lane);
  });
}

} // namespace irwhy::refine::smt
