// Floating-point arithmetic and comparison, and the fast-math flags.

#include "exec/HarnessCallbacks.h"
#include "exec/Machine.h"
#include "exec/semantics/FloatHints.h"
#include "exec/semantics/FloatSign.h"
#include "exec/semantics/Rounding.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {

static FastMathFlags fastMathOf(const Value &Op) {
  const auto *Math = dyn_cast<FPMathOperator>(&Op);
  return Math ? Math->getFastMathFlags() : FastMathFlags();
}

constexpr std::string_view SignOfZero = "the sign of a zero under `nsz`",
                           PayloadOfNaN = "the payload of a NaN",
                           QuietBitOfNaN =
                               "whether a signaling NaN is made quiet";

static bool changesRounding(FastMathFlags Flags) {
  return Flags.allowReassoc() || Flags.allowReciprocal() ||
         Flags.allowContract() || Flags.approxFunc();
}

/// A function that runs alone has that sign picked, so that each can be tried.
static void pickSignOfZero(Machine &M, const Value &Op,
                           const fltSemantics &Format, Scalar &Number) {
  if (M.Harness && fastMathOf(Op).noSignedZeros() && !isa<FCmpInst>(Op) &&
      !Number.has(mark::IllDefined) && APFloat(Format, Number.Bits).isZero())
    M.choose(Number,
             APFloat::getZero(Format, /*Negative=*/true).bitcastToAPInt(),
             SignOfZero);
}

static void checkNumber(Machine &M, FastMathFlags Flags, const APFloat &Number,
                        Scalar &Result) {
  if (Flags.noNaNs() && Number.isNaN())
    M.makePoison(Result, {Code::BrokenFlag, "nnan"});
  if (Flags.noInfs() && Number.isInfinity())
    M.makePoison(Result, {Code::BrokenFlag, "ninf"});
  if (!M.Recording)
    return;
  if (Flags.noSignedZeros() && Number.isZero() && Result.width() > 1 &&
      !M.Harness)
    M.makeNondet(Result, SignOfZero);
}

/// For an operand or a result that has not been flushed.
static void checkDenormal(Machine &M, const APFloat &Number, Scalar &Result) {
  const auto *I = dyn_cast<Instruction>(M.Current);
  if (M.Recording && I && Number.isDenormal() &&
      I->getFunction()->getDenormalMode(Number.getSemantics()) !=
          DenormalMode::getIEEE())
    M.makeNondet(Result, "whether a denormal number is flushed to zero");
}

/// How denormal inputs are treated now. A `dynamic` function has the mode of
/// its caller, and the outermost one the mode that the harness picks.
static DenormalMode::DenormalModeKind inputMode(Machine &M,
                                                const fltSemantics &Format) {
  for (const Frame *F = M.Top; F; F = F->Caller)
    if (auto Mode = F->function()->getDenormalMode(Format).Input;
        Mode != DenormalMode::Dynamic)
      return Mode;
  return M.Harness->flushesDenormals() ? DenormalMode::PreserveSign
                                       : DenormalMode::IEEE;
}

/// \p In, with a zero for each denormal that \p Op must take for one.
///
/// A whole program is not held to that, as nothing shows that it sets the mode
/// which it states. Nor is an operation with fast-math flags, which passes turn
/// into ones that do not flush, such as llvm.fabs.
static Lanes flushInputs(Machine &M, const Value &Op, Type *Ty,
                         LaneOperands In) {
  Lanes Flushed(In);
  if (!M.Harness || fastMathOf(Op).any())
    return Flushed;
  for (Scalar &Operand : Flushed) {
    APFloat Number(Ty->getFltSemantics(), Operand.Bits);
    if (!Number.isDenormal() || Operand.has(mark::IllDefined))
      continue;
    auto Mode = inputMode(M, Number.getSemantics());
    if (Mode == DenormalMode::PreserveSign ||
        Mode == DenormalMode::PositiveZero)
      Operand.Bits = APFloat::getZero(Number.getSemantics(),
                                      Mode == DenormalMode::PreserveSign &&
                                          Number.isNegative())
                         .bitcastToAPInt();
  }
  return Flushed;
}

FloatOperation::FloatOperation(Machine &M, const Value &Op, Type *OperandTy,
                               LaneOperands Given)
    : M(M), Op(Op), In(Given) {
  for (Scalar &Operand : In) {
    pickSignOfZero(M, Op, OperandTy->getFltSemantics(), Operand);
    Numbers.emplace_back(OperandTy->getFltSemantics(), M.concrete(Operand));
    const Origin *MadeBy =
        Operand.has(mark::Loose) ? M.originOf(Operand) : nullptr;
    MayHaveSignalingNaN |= Numbers.back().isSignaling() ||
                           (MadeBy && MadeBy->Reason == QuietBitOfNaN);
    // Which NaN it is matters only to those who ask for its bits.
    Operand.Marks &= ~mark::Loose;
  }
}

static bool onlyLooksAtBits(const Value &Op) {
  const auto *Call = dyn_cast<CallBase>(&Op);
  return isa<UnaryOperator>(Op) ||
         (Call && is_contained({Intrinsic::fabs, Intrinsic::copysign,
                                Intrinsic::is_fpclass},
                               Call->getIntrinsicID()));
}

Scalar FloatOperation::yieldBits(APInt Bits, const APFloat *AsFloat) const {
  Scalar Result = M.derive(std::move(Bits), to_vector(make_pointer_range(In)));
  FastMathFlags Flags = fastMathOf(Op);
  if (Result.has(mark::Undef)) {
    if (Flags.any())
      M.makeMaybePoison(Result);
    return Result;
  }
  // A comparison has had its inputs flushed, if they are to be.
  bool IsExact =
      M.Harness && !Flags.any() && (isa<FCmpInst>(Op) || onlyLooksAtBits(Op));
  for (const APFloat &Number : Numbers) {
    checkNumber(M, Flags, Number, Result);
    if (!IsExact)
      checkDenormal(M, Number, Result);
  }
  if (AsFloat) {
    checkNumber(M, Flags, *AsFloat, Result);
    if (M.Harness && M.Harness->flipsZeroResults())
      pickSignOfZero(M, Op, AsFloat->getSemantics(), Result);
  }
  return Result;
}

Scalar FloatOperation::yield(const APFloat &Number) const {
  // Hosts differ in the sign of a NaN that comes from numbers, as from 0/0.
  bool IsNewNaN =
      Number.isNaN() && none_of(Numbers, std::mem_fn(&APFloat::isNaN));
  APInt Bits = Number.bitcastToAPInt();
  if (IsNewNaN && M.Harness && M.Harness->choosesNegativeNaN())
    Bits = (-abs(Number)).bitcastToAPInt();
  Scalar Result = yieldBits(std::move(Bits), &Number);
  checkDenormal(M, Number, Result);
  if (changesRounding(fastMathOf(Op)))
    M.makeNondet(Result, "how a result is rounded under fast-math flags");
  else if (std::string_view What = M.Hints.nondetIn(Op); !What.empty())
    M.makeNondet(Result, What);
  else if (Number.isNaN())
    M.makeNondet(Result,
                 MayHaveSignalingNaN ? QuietBitOfNaN
                                     : "the sign and payload of a NaN",
                 mark::Loose);
  return Result;
}

bool hasFixedSign(const Origin *MadeBy) {
  return MadeBy && MadeBy->Reason == PayloadOfNaN;
}

Scalar changeSign(Machine &M, const Value &Op, SignChange How, Type *Ty,
                  LaneOperands In) {
  FloatOperation X(M, Op, Ty, In);
  APFloat Number = How == SignChange::Flip    ? -X[0]
                   : How == SignChange::Clear ? abs(X[0])
                                              : APFloat::copySign(X[0], X[1]);
  // Passes once took these for arithmetic, and with such flags they still do.
  bool IsArithmetic =
      M.Built.Semantics.hasNondetNaNs() || changesRounding(fastMathOf(Op));
  Scalar Result = IsArithmetic ? X.yield(Number)
                               : X.yieldBits(Number.bitcastToAPInt(), &Number);
  if (How == SignChange::Copy && In[1].has(mark::Loose) &&
      !hasFixedSign(M.originOf(In[1])))
    Result.absorb(mark::Nondet, In[1].Origin);
  if (IsArithmetic || !In[0].has(mark::Loose))
    return Result;
  if (How == SignChange::Flip)
    Result.absorb(mark::Loose, In[0].Origin);
  else
    M.makeNondet(Result, PayloadOfNaN, mark::Loose);
  return Result;
}

static APFloat::opStatus calculate(unsigned Opcode, APFloat &Left,
                                   const APFloat &Right, RoundingMode Mode) {
  switch (Opcode) {
  case Instruction::FAdd:
    return Left.add(Right, Mode);
  case Instruction::FSub:
    return Left.subtract(Right, Mode);
  case Instruction::FMul:
    return Left.multiply(Right, Mode);
  case Instruction::FDiv:
    return Left.divide(Right, Mode);
  default:
    assert(Opcode == Instruction::FRem && "no binary operator on floats");
    return Left.mod(Right);
  }
}

static bool givesDenormal(unsigned Opcode, Type *Ty, LaneOperands In) {
  APFloat Number(Ty->getFltSemantics(), In[0].Bits);
  calculate(Opcode, Number, APFloat(Ty->getFltSemantics(), In[1].Bits),
            RoundingMode::NearestTiesToEven);
  return Number.isDenormal();
}

Scalar floatArithmetic(Machine &M, const Value &Op, unsigned Opcode, Type *Ty,
                       LaneOperands In) {
  if (Opcode == Instruction::FNeg)
    return changeSign(M, Op, SignChange::Flip, Ty, In);
  // Passes add and remove such as `x * 1.0` in any mode, so what hands a
  // denormal on need not flush it.
  bool MustFlush = M.Harness && !givesDenormal(Opcode, Ty, In);
  FloatOperation X(M, Op, Ty,
                   MustFlush ? flushInputs(M, Op, Ty, In) : Lanes(In));
  return computeRounded(
      M, Op, X[0],
      [&](APFloat &Number, RoundingMode Mode) {
        return calculate(Opcode, Number, X[1], Mode);
      },
      [&](const APFloat &Number) { return X.yield(Number); });
}

Scalar floatCompare(Machine &M, const Instruction &Compare,
                    CmpInst::Predicate Predicate, LaneOperands In,
                    bool IsSignaling) {
  Type *Ty = Compare.getOperand(0)->getType()->getScalarType();
  FloatOperation X(M, Compare, Ty, flushInputs(M, Compare, Ty, In));
  for (const APFloat &Each : {X[0], X[1]})
    if (IsSignaling ? Each.isNaN() : Each.isSignaling())
      raiseFlags(M, APFloat::opInvalidOp);
  return X.yieldBits(APInt(1, FCmpInst::compare(X[0], X[1], Predicate)));
}

void applyFastMathFlags(Machine &M, const Instruction &I, Lanes &Result) {
  FastMathFlags Flags = fastMathOf(I);
  if (!Flags.any())
    return;
  for (auto [Lane, Leaf] : zip(Result, M.Types.of(I.getType()).Leaves)) {
    const fltSemantics &Format = Leaf.Ty->getFltSemantics();
    if (APFloat Number(Format, Lane.Bits); !Lane.has(mark::IllDefined)) {
      checkNumber(M, Flags, Number, Lane);
      checkDenormal(M, Number, Lane);
    }
    // What a select or a phi gives is an operand.
    if (!isa<CallBase>(I) || (M.Harness && M.Harness->flipsZeroResults()))
      pickSignOfZero(M, I, Format, Lane);
  }
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return;
  for (const Use &Given : Call->args()) {
    Type *Ty = Given->getType()->getScalarType();
    if (!Ty->isFloatingPointTy())
      continue;
    Lanes Argument = M.read(Given);
    // An intrinsic's lane is poison only by the same lane of an argument.
    bool IsByLane = Call->getIntrinsicID() && Argument.size() == Result.size();
    for (auto [Index, Each] : enumerate(Argument))
      for (Scalar &Lane : IsByLane ? MutableArrayRef(Result[Index])
                                   : MutableArrayRef<Scalar>(Result))
        if (!Each.has(mark::IllDefined))
          checkNumber(M, Flags, APFloat(Ty->getFltSemantics(), Each.Bits),
                      Lane);
  }
}

} // namespace irwhy::exec
