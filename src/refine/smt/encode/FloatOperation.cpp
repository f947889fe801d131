#include "refine/smt/encode/FloatOperation.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace irwhy::refine::smt {

static Term payloadOf(const Term &Bits, Type *Ty) {
  return Bits.resize(APFloat::semanticsPrecision(Ty->getFltSemantics()) - 1);
}

Term signMask(const Term &Bits) {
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

/// A choice that follows an undef operand from use to use is left out, which
/// only the source would miss.
Term choose(Encoder &E, StringRef What, const Term &Subject, unsigned Width) {
  E.mayDifferFromInterpreter(E.Z.truth(E.Out.Nondet.mayVary(Subject)));
  return E.Out.Nondet.choose(What, Subject, E.Z.number(Width, 0));
}

FloatOperation::FloatOperation(Encoder &E, const Value &Op, Type *Ty,
                               LaneOperands Given)
    : E(E), Ty(Ty), In(Given) {
  if (const auto *Math = dyn_cast<FPMathOperator>(&Op))
    Flags = Math->getFastMathFlags();
  if (Flags.allowReassoc() || Flags.allowReciprocal() ||
      Flags.allowContract() || Flags.approxFunc())
    E.approximate("fast-math flags that change how results are rounded");
  if (std::string_view What = E.Hints.nondetIn(Op); !What.empty())
    E.approximate(What);
  if (E.Top)
    applyDenormalMode(Op, E.Top->F.getDenormalMode(Ty->getFltSemantics()));
  for (SymScalar &Operand : In)
    applyFlags(Operand, Ty, !isa<FCmpInst>(Op));
}

constexpr StringLiteral Flushing = "denormal numbers that may be flushed";

/// The LangRef says that an operand must be flushed, and that a result may be.
void FloatOperation::applyDenormalMode(const Value &Op, DenormalMode Mode) {
  const auto *Known = dyn_cast<IntrinsicInst>(&Op);
  unsigned Opcode = Operator::getOpcode(&Op);
  if (Mode == DenormalMode::getIEEE() || In.empty() ||
      Opcode == Instruction::FNeg ||
      (Known && is_contained({Intrinsic::fabs, Intrinsic::copysign},
                             Known->getIntrinsicID())))
    return;
  if (!isa<FCmpInst>(Op) &&
      (!isa<BinaryOperator>(Op) || Opcode == Instruction::FRem))
    return E.approximate(Flushing);
  MayFlushResult = Mode.Output != DenormalMode::IEEE;
  for (SymScalar &Operand : In) {
    Term &Bits = Operand.Bits, IsDenormal = isOfClass(Bits, Ty, fcSubnormal);
    E.mayDifferFromInterpreter(IsDenormal);
    if (Mode.inputsAreZero())
      Bits = IsDenormal.select(Mode.Input == DenormalMode::PreserveSign
                                   ? Bits & signMask(Bits)
                                   : Bits.like(0),
                               Bits);
    else
      E.approximate(IsDenormal, Flushing);
  }
}

/// Going by the float that the bits came from leaves out the choice of a NaN.
Term FloatOperation::floatOf(const Term &Bits, Type *Of) const {
  Term Known = E.Floats.lookup(Bits.id());
  return Known.isNull() ? Bits.asFloat(Of->getFltSemantics()) : Known;
}

void FloatOperation::applyFlags(SymScalar &Number, Type *Of, bool MayFlipZero) {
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

SymScalar FloatOperation::yieldBits(const Term &Bits, Type *To) {
  SymScalar Result = derive(Bits, In);
  // A run of the target does not flip the sign of a result.
  if (Flags.noSignedZeros() && Bits.width() > 1)
    E.mayDifferFromInterpreter(isOfClass(Bits, To ? To : Ty, fcZero));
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

SymScalar FloatOperation::yield(const Term &Float, Type *To, bool Quiets) {
  To = To ? To : Ty;
  const Triple &Target = E.Request.F.getParent()->getTargetTriple();
  if (E.Request.Semantics.hasNondetNaNs() ||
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
  // Some targets flush a result that is denormal before it is rounded.
  if (MayFlushResult)
    E.approximate(isOfClass(Bits, To, fcSubnormal | fcNegZero) ||
                      isOfClass(Bits + -1, To, fcSubnormal),
                  Flushing);
  return yieldBits(Bits, To);
}

} // namespace irwhy::refine::smt
