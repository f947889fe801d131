// Integer arithmetic and comparison.

#include "exec/Machine.h"
#include "exec/memory/Faults.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace irwhy::exec {

void breakRule(Machine &M, Scalar &Result, Origin MadeBy, const APInt &Left,
               const APInt &Right) {
  if (Left.getBitWidth() <= 64) {
    MadeBy.Width = Left.getBitWidth();
    MadeBy.Left = Left.getZExtValue();
    MadeBy.Right = Right.getZExtValue();
  }
  M.makePoison(Result, MadeBy);
}

/// The bits outside the undef mask are the known ones, so LLVM's KnownBits can
/// compute the mask of a result.
static KnownBits knownBits(const Scalar &Value) {
  KnownBits Known(Value.width());
  APInt Fixed = ~Value.undefMask();
  Known.One = Value.Bits & Fixed;
  Known.Zero = ~Value.Bits & Fixed;
  return Known;
}

/// An oversized shift takes its amount modulo the width, as machines do.
static APInt compute(unsigned Opcode, const APInt &A, const APInt &B) {
  switch (Opcode) {
  case Instruction::Add:
    return A + B;
  case Instruction::Sub:
    return A - B;
  case Instruction::Mul:
    return A * B;
  case Instruction::UDiv:
    return A.udiv(B);
  case Instruction::SDiv:
    return A.sdiv(B);
  case Instruction::URem:
    return A.urem(B);
  case Instruction::SRem:
    return A.srem(B);
  case Instruction::Shl:
    return A.shl(B.urem(A.getBitWidth()));
  case Instruction::LShr:
    return A.lshr(B.urem(A.getBitWidth()));
  case Instruction::AShr:
    return A.ashr(B.urem(A.getBitWidth()));
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  default:
    return A ^ B;
  }
}

static KnownBits computeKnown(unsigned Opcode, const KnownBits &A,
                              const KnownBits &B) {
  switch (Opcode) {
  case Instruction::Add:
    return KnownBits::add(A, B);
  case Instruction::Sub:
    return KnownBits::sub(A, B);
  case Instruction::Mul:
    return KnownBits::mul(A, B);
  case Instruction::UDiv:
    return KnownBits::udiv(A, B);
  case Instruction::SDiv:
    return KnownBits::sdiv(A, B);
  case Instruction::URem:
    return KnownBits::urem(A, B);
  case Instruction::SRem:
    return KnownBits::srem(A, B);
  case Instruction::Shl:
    return KnownBits::shl(A, B);
  case Instruction::LShr:
    return KnownBits::lshr(A, B);
  case Instruction::AShr:
    return KnownBits::ashr(A, B);
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  default:
    return A ^ B;
  }
}

/// Whether the result can take every pattern in the bits that are not known.
static bool staysExact(unsigned Opcode, const Scalar &Left,
                       const Scalar &Right) {
  auto IsAnything = [](const Scalar &Value) {
    return !Value.has(mark::Approximate) && Value.undefMask().isAllOnes();
  };
  if (is_contained({Instruction::Add, Instruction::Sub, Instruction::Xor},
                   Opcode) &&
      (IsAnything(Left) || IsAnything(Right)))
    return true;
  if (Left.has(mark::Approximate) || Right.has(mark::Approximate))
    return false;
  if (Instruction::isShift(Opcode))
    return !Right.has(mark::Undef) &&
           (Opcode != Instruction::AShr || !Left.undefMask().isNegative());
  return Instruction::isBitwiseLogicOp(Opcode);
}

bool overflows(unsigned Opcode, const APInt &A, const APInt &B, bool Signed) {
  bool Overflow = false;
  if (Opcode == Instruction::Add)
    std::ignore = Signed ? A.sadd_ov(B, Overflow) : A.uadd_ov(B, Overflow);
  else if (Opcode == Instruction::Sub)
    std::ignore = Signed ? A.ssub_ov(B, Overflow) : A.usub_ov(B, Overflow);
  else if (Opcode == Instruction::Mul)
    std::ignore = Signed ? A.smul_ov(B, Overflow) : A.umul_ov(B, Overflow);
  else
    std::ignore = Signed ? A.sshl_ov(B, Overflow) : A.ushl_ov(B, Overflow);
  return Overflow;
}

StringRef findBrokenFlag(const Value &Op, unsigned Opcode, const APInt &A,
                         const APInt &B) {
  if (const auto *Wrapping = dyn_cast<OverflowingBinaryOperator>(&Op)) {
    if (Wrapping->hasNoSignedWrap() && overflows(Opcode, A, B, true))
      return "nsw";
    if (Wrapping->hasNoUnsignedWrap() && overflows(Opcode, A, B, false))
      return "nuw";
  }
  if (const auto *Dividing = dyn_cast<PossiblyExactOperator>(&Op);
      Dividing && Dividing->isExact()) {
    bool LosesBits = Instruction::isShift(Opcode)  ? B.ugt(A.countr_zero())
                     : Opcode == Instruction::UDiv ? !A.urem(B).isZero()
                                                   : !A.srem(B).isZero();
    return LosesBits ? "exact" : "";
  }
  const auto *Or = dyn_cast<PossiblyDisjointInst>(&Op);
  return Or && Or->isDisjoint() && A.intersects(B) ? "disjoint" : "";
}

/// Returns whether there is a quotient.
static bool checkDivision(Machine &M, unsigned Opcode, const Scalar &Left,
                          const Scalar &Right, const APInt &A, const APInt &B) {
  // An undef divisor with a bit that is surely set cannot be zero.
  if (Right.has(mark::Poison) || !knownBits(Right).isNonZero()) {
    // What a replay must see vary is whether it is zero.
    Scalar IsZero = Right;
    if (Right.has(mark::Approximate)) {
      IsZero.Bits = B.isZero();
      M.hintAtUndef(B, APInt::getZero(B.getBitWidth()));
    }
    M.settle(IsZero, "the divisor");
  }
  if (M.Harness && (!Right.has(mark::IllDefined) || Right.has(mark::Nondet)))
    M.dependOn(Right, "the divisor");
  auto Operation = [&] { return describeOperation(*M.Current); };
  if (B.isZero()) {
    M.fatal({Code::DivisionByZero}, [&](Finding &Problem) {
      Problem.Message = Operation() + " divides by zero";
      Problem.Help = "test the divisor first. LLVM may delete or move such a "
                     "division, so do not rely on it to trap";
    });
    return false;
  }
  if (!is_contained({Instruction::SDiv, Instruction::SRem}, Opcode))
    return true;
  // Poison may be replaced by any value, the one that overflows too.
  auto MayBe = [](const Scalar &Value, const APInt &Bits) {
    return Value.has(mark::Poison) ||
           (Value.Bits ^ Bits).isSubsetOf(Value.undefMask());
  };
  unsigned Width = A.getBitWidth();
  if (M.Harness && B.isAllOnes() && !Left.has(mark::IllDefined))
    M.dependOn(Left, "a signed division by -1");
  if (!MayBe(Left, APInt::getSignedMinValue(Width)) ||
      !MayBe(Right, APInt::getAllOnes(Width)))
    return true;
  if (Left.has(mark::IllDefined) || Right.has(mark::IllDefined))
    M.requireDefined(Left.has(mark::IllDefined) ? Left : Right,
                     "a signed division by -1");
  else
    M.fatal({Code::DivisionOverflow}, [&](Finding &Problem) {
      Problem.Message = Operation() + " divides " + toString(A, 10, true) +
                        " by -1, and the quotient does not fit";
      Problem.Help = "test for a divisor of -1 first";
    });
  return true;
}

Scalar integerBinary(Machine &M, unsigned Opcode, const Scalar &Left,
                     const Scalar &Right, const Value *Flags) {
  APInt A = M.concrete(Left), B = M.concrete(Right);
  if (Instruction::isIntDivRem(Opcode) &&
      !checkDivision(M, Opcode, Left, Right, A, B))
    return {A};

  Scalar Result = M.derive(compute(Opcode, A, B), {&Left, &Right});
  bool IsShift = Instruction::isShift(Opcode);
  if (IsShift && !Right.has(mark::Undef) && B.uge(A.getBitWidth()))
    breakRule(M, Result, {Code::OversizedShift}, A, B);

  if (Result.has(mark::Undef)) {
    KnownBits Known = computeKnown(Opcode, knownBits(Left), knownBits(Right));
    APInt Mask = ~(Known.Zero | Known.One);
    Result.Bits = (Result.Bits & Mask) | Known.One;
    Result.setUndefMask(Mask, staysExact(Opcode, Left, Right));
    if ((IsShift && Right.has(mark::Undef)) ||
        (Flags && cast<Operator>(Flags)->hasPoisonGeneratingFlags()))
      M.makeMaybePoison(Result);
  } else if (Flags && !Result.has(mark::Poison)) {
    if (StringRef Flag = findBrokenFlag(*Flags, Opcode, A, B); !Flag.empty())
      breakRule(M, Result, {Code::BrokenFlag, Flag}, A, B);
  }
  if (Left.Object || Right.Object)
    followAddress(M, Opcode, Left, Right, Result);
  return Result;
}

/// Whether only the sign of \p Tested matters when it is compared to \p Bound.
static bool testsSign(CmpInst::Predicate Predicate, const Scalar &Tested,
                      const Scalar &Bound) {
  if (Tested.Marks != mark::Loose || Bound.Marks)
    return false;
  return (Bound.Bits.isZero() && !ICmpInst::isUnsigned(Predicate)) ||
         (Predicate == ICmpInst::ICMP_SGT && Bound.Bits.isAllOnes()) ||
         (Predicate == ICmpInst::ICMP_SLT && Bound.Bits.isOne());
}

Scalar integerCompare(Machine &M, const ICmpInst &Compare, const Scalar &Left,
                      const Scalar &Right) {
  CmpInst::Predicate Predicate = Compare.getPredicate();
  APInt A = M.concrete(Left), B = M.concrete(Right);
  Scalar Result =
      M.derive(APInt(1, ICmpInst::compare(A, B, Predicate)), {&Left, &Right});

  if (Result.has(mark::Undef)) {
    bool IsFixed =
        ICmpInst::compare(knownBits(Left), knownBits(Right), Predicate)
            .has_value();
    Result.setUndefMask(APInt(1, !IsFixed), !Left.has(mark::Approximate) &&
                                                !Right.has(mark::Approximate));
    if (Result.has(mark::Approximate))
      Left.has(mark::Undef) ? M.hintAtUndef(A, B) : M.hintAtUndef(B, A);
    if (Compare.hasSameSign())
      M.makeMaybePoison(Result);
  } else if (Compare.hasSameSign() && A.isNegative() != B.isNegative()) {
    breakRule(M, Result, {Code::BrokenFlag, "samesign"}, A, B);
  } else if (testsSign(Predicate, Left, Right)) {
    Result.Marks = 0;
  } else if (M.Recording && !Result.has(mark::Poison)) {
    bool ArePointers = Compare.getOperand(0)->getType()->isPtrOrPtrVectorTy();
    auto IsPlain = [&](const Scalar &Side) {
      return !Side.Marks || (!ArePointers && Side.Object);
    };
    if (!ArePointers && !Left.Object && !Right.Object)
      return Result;
    if (!comparisonIgnoresPlacement(M, Left, Right, Compare.isEquality()) ||
        (!ArePointers &&
         (isGuessedAddress(M, Left) || isGuessedAddress(M, Right))))
      M.makeNondet(Result, "how the addresses of two objects compare");
    else if (IsPlain(Left) && IsPlain(Right))
      Result.Marks = 0;
  }
  return Result;
}

} // namespace irwhy::exec
