// Floating point, the fast-math flags, and which NaN an operation may give.

#include "exec/semantics/Semantics.h"
#include "refine/smt/encode/Encoder.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace irwhy::refine::smt {

using FloatOp = Term::FloatOp;

static Term payloadOf(const Term &Bits, Type *Ty) {
  return Bits.resize(APFloat::semanticsPrecision(Ty->getFltSemantics()) - 1);
}

static Term signMask(const Term &Bits) {
  return Bits.context().number(APInt::getSignMask(Bits.width()));
}

Term isOfClass(const Term &Bits, Type *Ty, FPClassTest Classes) {
  const fltSemantics &Format = Ty->getFltSemantics();
  Context Z = Bits.context();
  Term Size = Bits & ~signMask(Bits), Result = Z.truth(false),
       Normal =
           Z.number(APFloat::getSmallestNormalized(Format).bitcastToAPInt()),
       Infinity = Z.number(APFloat::getInf(Format).bitcastToAPInt()),
       Quiet = Z.number(APFloat::getQNaN(Format).bitcastToAPInt());
  const std::pair<FPClassTest, Term> Tests[] = {
      {fcZero, Size.isZero()},
      {fcSubnormal, !Size.isZero() && Size.less(Normal)},
      {fcNormal, Normal.atMost(Size) && Size.less(Infinity)},
      {fcInf, Size.eq(Infinity)},
      {fcSNan, Infinity.less(Size) && Size.less(Quiet)},
      {fcQNan, Quiet.atMost(Size)}};
  for (const auto &[Class, Holds] : Tests)
    Result |= Holds &&
              Bits.isNegative().select(Z.truth(Classes & Class & ~fcPositive),
                                       Z.truth(Classes & Class & ~fcNegative));
  return Result;
}

/// Zero is the natural choice. One that follows an undef operand from use to
/// use is left out, which only the earlier version would miss.
static Term choose(Encoder &E, StringRef What, const Term &Subject,
                   unsigned Width) {
  E.unfaithful(E.Z.truth(E.Out.Open.mayVary(Subject)));
  return E.Out.Open.choose(What, Subject, E.Z.number(Width, 0));
}

namespace {

/// The operands and the result of one floating-point operation.
class FloatOperation {
public:
  FloatOperation(Encoder &E, const Value &Op, Type *Ty, LaneOperands Given);

  Term operator[](size_t Index) const { return floatOf(bits(Index), Ty); }
  const Term &bits(size_t Index) const { return In[Index].Bits; }
  Term is(size_t Index, FPClassTest Classes) const {
    return isOfClass(bits(Index), Ty, Classes);
  }
  Term number(const APFloat &Value) const {
    return floatOf(E.Z.number(Value.bitcastToAPInt()), Ty);
  }
  /// For arithmetic, which chooses its NaN.
  Symbol yield(const Term &Float, Type *To = nullptr, bool Quiets = false);
  /// For an operation that only moves bits.
  Symbol yieldBits(const Term &Bits, Type *To = nullptr);
  Symbol yieldInteger(const Term &Bits) const { return derive(Bits, In); }

private:
  Term floatOf(const Term &Bits, Type *Of) const;
  void applyFlags(Symbol &Number, Type *Of, bool MayFlipZero);
  Term propagate(size_t Index, Type *To) const;
  Term mayGive(const Term &NaN, Type *To, bool Quiets) const;

  Encoder &E;
  FastMathFlags Flags;
  Type *Ty;
  Symbols In;
};

FloatOperation::FloatOperation(Encoder &E, const Value &Op, Type *Ty,
                               LaneOperands Given)
    : E(E), Ty(Ty), In(Given) {
  if (const auto *Math = dyn_cast<FPMathOperator>(&Op))
    Flags = Math->getFastMathFlags();
  if (Flags.allowReassoc() || Flags.allowReciprocal() ||
      Flags.allowContract() || Flags.approxFunc())
    E.approximate("fast-math flags that change how results are rounded");
  if (E.Top && E.Top->F.getDenormalMode(Ty->getFltSemantics()) !=
                   DenormalMode::getIEEE())
    E.approximate("denormal numbers that may be flushed");
  for (Symbol &Operand : In)
    applyFlags(Operand, Ty, !isa<FCmpInst>(Op));
}

/// Going by the float that the bits came from leaves out the choice of a NaN.
Term FloatOperation::floatOf(const Term &Bits, Type *Of) const {
  Term Known = E.Floats.lookup(Bits.id());
  return Known.isNull() ? Bits.asFloat(Of->getFltSemantics()) : Known;
}

void FloatOperation::applyFlags(Symbol &Number, Type *Of, bool MayFlipZero) {
  Term &Bits = Number.Bits;
  if (Flags.noNaNs())
    Number.Poison |= floatOf(Bits, Of).floatIsNaN();
  if (Flags.noInfs())
    Number.Poison |= isOfClass(Bits, Of, fcInf);
  if (Term IsZero = isOfClass(Bits, Of, fcZero);
      Flags.noSignedZeros() && MayFlipZero && !IsZero.isFalse())
    Bits = IsZero.select(Bits ^ choose(E, "nsz", Bits, 1)
                                    .resize(Bits.width(), true)
                                    .shl(Bits.like(Bits.width() - 1)),
                         Bits);
}

Symbol FloatOperation::yieldBits(const Term &Bits, Type *To) {
  Symbol Result = derive(Bits, In);
  applyFlags(Result, To ? To : Ty, /*MayFlipZero=*/true);
  return Result;
}

/// Operand \p Index, a NaN, with as much of its payload as \p To has room for.
Term FloatOperation::propagate(size_t Index, Type *To) const {
  Term Infinity =
      E.Z.number(APFloat::getInf(To->getFltSemantics()).bitcastToAPInt());
  unsigned Width = Infinity.width(), Room = payloadOf(Infinity, To).width();
  Term Padded = payloadOf(bits(Index), Ty).concat(E.Z.number(Room, 0));
  return Infinity |
         bits(Index).isNegative().asBit().concat(
             Padded.extract(Padded.width() - Room, Room).resize(Width - 1));
}

/// Its sign is free. Its payload is the preferred one, or that of an operand as
/// it is or made quiet.
Term FloatOperation::mayGive(const Term &NaN, Type *To, bool Quiets) const {
  Term Own = payloadOf(NaN, To), Quiet = signMask(Own),
       IsAllowed = Own.eq(Quiet);
  for (size_t Index : seq(In.size())) {
    Term Theirs = payloadOf(propagate(Index, To), To);
    IsAllowed |= is(Index, fcNan) && (Own.eq(Theirs | Quiet) ||
                                      (E.Z.truth(!Quiets) && Own.eq(Theirs)));
  }
  return IsAllowed && isOfClass(NaN, To, fcNan);
}

Symbol FloatOperation::yield(const Term &Float, Type *To, bool Quiets) {
  To = To ? To : Ty;
  const Triple &Target = E.Asked.F.getParent()->getTargetTriple();
  if (E.Asked.Follows.leavesNaNsOpen() ||
      !(Target.getArch() == Triple::UnknownArch || Target.isX86() ||
        Target.isARM() || Target.isAArch64() || Target.isRISCV()))
    E.approximate(Float.floatIsNaN(), "the NaNs of this target or release");
  Term Preferred =
           E.Z.number(APFloat::getQNaN(To->getFltSemantics()).bitcastToAPInt()),
       Natural = Preferred;
  for (size_t Index : reverse(seq(In.size())))
    Natural = is(Index, fcNan).select(propagate(Index, To), Natural);
  Term Bits = Preferred;
  for (const Term &NaN : {Natural, choose(E, "nan", Float, Preferred.width())})
    Bits = mayGive(NaN, To, Quiets).select(NaN, Bits);
  Bits = Float.floatIsNaN().select(Bits, Float.floatBits());
  E.Floats[Bits.id()] = Float;
  return yieldBits(Bits, To);
}

Symbol compare(FloatOperation &X, FCmpInst::Predicate Predicate) {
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

Symbol toInteger(FloatOperation &X, Type *From, unsigned Width, bool Signed,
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
  Symbol Result = X.yieldInteger(Fits.select(
      Whole.floatToInteger(Width, Signed),
      X.is(0, fcNan).select(Least.like(0),
                            X.bits(0).isNegative().select(Least, ~Least))));
  if (!Saturates)
    Result.Poison |= !Fits;
  return Result;
}

Symbol fromInteger(Encoder &E, const Operator &Cast, const Symbol &In) {
  Term Float =
      In.Bits.integerToFloat(Cast.getType()->getScalarType()->getFltSemantics(),
                             Cast.getOpcode() == Instruction::SIToFP);
  Symbol Result = derive(Float.floatBits(), In);
  E.Floats[Result.Bits.id()] = Float;
  if (Cast.hasPoisonGeneratingFlags())
    Result.Poison |= In.Bits.isNegative();
  return Result;
}

/// Takes -0.0 to be less than 0.0.
Symbol extremum(FloatOperation &X, bool TakesLess, bool PrefersNumbers) {
  Term IsLess =
           X[0].floatLess(X[1]) || (X.is(0, fcNegZero) && X.is(1, fcPosZero)),
       TakesFirst = X[0].floatIsNaN().select(
           IsLess.context().truth(!PrefersNumbers),
           X[1].floatIsNaN().select(IsLess.context().truth(PrefersNumbers),
                                    TakesLess ? IsLess : !IsLess));
  return X.yield(TakesFirst.select(X[0], X[1]));
}

std::optional<Symbol> computeLane(Encoder &E, const CallBase &Site,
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
    return std::nullopt;
  }
}

} // namespace

Symbol floatOperator(Encoder &E, const Operator &Op, LaneOperands In) {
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

void applyFastMathFlags(Encoder &E, const Instruction &I, Symbols &Result,
                        Operands Arguments) {
  if (!isa<FPMathOperator>(I) || !I.getFastMathFlags().any())
    return;
  auto Apply = [&](const Symbol &Lane, Type *Ty) {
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

std::optional<Symbols> floatIntrinsic(Encoder &E, const CallBase &Site,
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
