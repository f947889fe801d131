// Integer arithmetic, comparison and intrinsics.

#include "refine/smt/encode/Encoder.h"

using namespace llvm;

namespace irwhy::refine::smt {

static Term compute(unsigned Opcode, const Term &A, const Term &B) {
  switch (Opcode) {
  case Instruction::Add:
    return A + B;
  case Instruction::Sub:
    return A - B;
  case Instruction::Mul:
    return A * B;
  case Instruction::UDiv:
  case Instruction::SDiv:
    return A.divide(B, Opcode == Instruction::SDiv);
  case Instruction::URem:
  case Instruction::SRem:
    return A.remainder(B, Opcode == Instruction::SRem);
  case Instruction::Shl:
    return A.shl(B);
  case Instruction::LShr:
    return A.lshr(B);
  case Instruction::AShr:
    return A.ashr(B);
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  default:
    return A ^ B;
  }
}

Term overflows(unsigned Opcode, const Term &A, const Term &B, bool Signed) {
  Term Result = compute(Opcode, A, B);
  if (Opcode == Instruction::Shl)
    return (Signed ? Result.ashr(B) : Result.lshr(B)).ne(A);
  if (Opcode == Instruction::Mul) {
    unsigned Wide = 2 * A.width();
    Term Exact = A.resize(Wide, Signed) * B.resize(Wide, Signed);
    return Exact.ne(Exact.resize(A.width()).resize(Wide, Signed));
  }
  bool Adds = Opcode == Instruction::Add;
  if (!Signed)
    return Adds ? Result.less(A) : A.less(B);
  return Result.isNegative().ne(A.isNegative()) &&
         A.isNegative().eq(Adds ? B.isNegative() : !B.isNegative());
}

static Term isOversized(const Term &Amount) {
  return !Amount.less(Amount.context().number(Amount.width(), Amount.width()));
}

static Term signedMin(const Term &Like) {
  return Like.context().number(APInt::getSignedMinValue(Like.width()));
}

static Term breaksFlags(const Value &Op, unsigned Opcode, const Term &A,
                        const Term &B) {
  Term Broken = A.context().truth(false);
  if (const auto *Wrapping = dyn_cast<OverflowingBinaryOperator>(&Op)) {
    if (Wrapping->hasNoSignedWrap())
      Broken |= overflows(Opcode, A, B, true);
    if (Wrapping->hasNoUnsignedWrap())
      Broken |= overflows(Opcode, A, B, false);
  } else if (cast<Operator>(Op).hasPoisonGeneratingFlags()) {
    if (Opcode == Instruction::Or)
      return !(A & B).isZero();
    return Instruction::isShift(Opcode)
               ? compute(Opcode, A, B).shl(B).ne(A)
               : !A.remainder(B, Opcode == Instruction::SDiv).isZero();
  }
  return Broken;
}

SymScalar integerBinary(Encoder &E, unsigned Opcode, LaneOperands In,
                        const Value *Flags) {
  const Term &A = In[0].Bits, &B = In[1].Bits;
  if (Instruction::isIntDivRem(Opcode))
    E.undefined(In[1].Poison || B.isZero());
  if (Opcode == Instruction::SDiv || Opcode == Instruction::SRem) {
    Term Negates = B.eq(B.like(-1));
    E.undefined(Negates && (In[0].Poison || A.eq(signedMin(A))));
  }
  SymScalar Result = derive(compute(Opcode, A, B), In);
  if (Instruction::isShift(Opcode))
    Result.Poison |= isOversized(B);
  if (Flags)
    Result.Poison |= breaksFlags(*Flags, Opcode, A, B);
  return Result;
}

Term integerCompare(CmpInst::Predicate Predicate, const Term &A,
                    const Term &B) {
  if (ICmpInst::isEquality(Predicate))
    return Predicate == ICmpInst::ICMP_EQ ? A.eq(B) : A.ne(B);
  bool Signed = ICmpInst::isSigned(Predicate);
  if (ICmpInst::isLT(Predicate) || ICmpInst::isGE(Predicate))
    return ICmpInst::isLT(Predicate) ? A.less(B, Signed) : B.atMost(A, Signed);
  return ICmpInst::isGT(Predicate) ? B.less(A, Signed) : A.atMost(B, Signed);
}

Term saturate(const Term &Wide, unsigned Width, bool Signed) {
  Context Z = Wide.context();
  Term Narrow = Wide.resize(Width),
       Least = Z.number(Signed ? APInt::getSignedMinValue(Width)
                               : APInt::getZero(Width));
  return Narrow.resize(Wide.width(), Signed)
      .eq(Wide)
      .select(Narrow, Wide.isNegative().select(Least, ~Least));
}

static Term countOnes(const Term &A) {
  unsigned Width = bit_width(A.width());
  Term Sum = A.context().number(Width, 0);
  for (unsigned Index : seq(A.width()))
    Sum = Sum + A.extract(Index, 1).resize(Width);
  return Sum.resize(A.width());
}

static Term reverseParts(const Term &A, unsigned PartWidth) {
  Term Result = A.extract(0, PartWidth);
  for (unsigned Low = PartWidth; Low != A.width(); Low += PartWidth)
    Result = Result.concat(A.extract(Low, PartWidth));
  return Result;
}

Term countZeros(const Term &Bits, bool FromTop) {
  Term Count = Bits.like(Bits.width());
  for (unsigned Zeros : reverse(seq(Bits.width())))
    Count = Bits.bit(FromTop ? Bits.width() - 1 - Zeros : Zeros)
                .select(Bits.like(Zeros), Count);
  return Count;
}

static SymScalar funnelShift(LaneOperands In, bool Leftward) {
  unsigned Width = In[0].Bits.width();
  Term Both = In[0].Bits.concat(In[1].Bits),
       Amount = In[2].Bits.resize(2 * Width).remainder(
           Both.context().number(2 * Width, Width), false);
  return derive(Leftward ? Both.shl(Amount).extract(Width, Width)
                         : Both.lshr(Amount).resize(Width),
                In);
}

static SymScalar shiftSaturating(LaneOperands In, bool Signed) {
  const Term &A = In[0].Bits, &B = In[1].Bits;
  Term Bound =
      Signed ? A.isNegative().select(signedMin(A), ~signedMin(A)) : A.like(-1);
  SymScalar Result = derive(
      overflows(Instruction::Shl, A, B, Signed).select(Bound, A.shl(B)), In);
  Result.Poison |= isOversized(B);
  return Result;
}

static std::optional<SymScalar>
computeLane(const CallBase &Site, Intrinsic::ID Which, LaneOperands In) {
  const Term &A = In.front().Bits, &B = In.back().Bits;
  switch (Which) {
  case Intrinsic::smax:
  case Intrinsic::smin:
  case Intrinsic::umax:
  case Intrinsic::umin:
    return derive(
        integerCompare(MinMaxIntrinsic::getPredicate(Which), A, B).select(A, B),
        In);
  case Intrinsic::sadd_sat:
  case Intrinsic::uadd_sat:
  case Intrinsic::ssub_sat:
  case Intrinsic::usub_sat: {
    const auto &Op = cast<SaturatingInst>(Site);
    unsigned Wide = A.width() + 2;
    return derive(
        saturate(compute(Op.getBinaryOp(), A.resize(Wide, Op.isSigned()),
                         B.resize(Wide, Op.isSigned())),
                 A.width(), Op.isSigned()),
        In);
  }
  case Intrinsic::sshl_sat:
  case Intrinsic::ushl_sat:
    return shiftSaturating(In, Which == Intrinsic::sshl_sat);
  case Intrinsic::abs: {
    // Z3 would spread a negation over a sum, and lose sight of its sign.
    SymScalar Result = derive(A.isNegative().select(~A + 1, A), In);
    Result.Poison |= B.bit(0) && A.eq(signedMin(A));
    return Result;
  }
  case Intrinsic::ctpop:
    return derive(countOnes(A), In);
  case Intrinsic::ctlz:
  case Intrinsic::cttz: {
    SymScalar Result = derive(countZeros(A, Which == Intrinsic::ctlz), In);
    Result.Poison |= B.bit(0) && A.isZero();
    return Result;
  }
  case Intrinsic::bswap:
  case Intrinsic::bitreverse:
    return derive(reverseParts(A, Which == Intrinsic::bswap ? 8 : 1), In);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnelShift(In, Which == Intrinsic::fshl);
  case Intrinsic::scmp:
  case Intrinsic::ucmp: {
    Term Zero = A.context().number(Site.getType()->getScalarSizeInBits(), 0);
    return derive(A.eq(B).select(Zero, A.less(B, Which == Intrinsic::scmp)
                                           .select(Zero + -1, Zero + 1)),
                  In);
  }
  default:
    return std::nullopt;
  }
}

std::optional<SymValue> integerIntrinsic(Encoder &E, const CallBase &Site,
                                         Intrinsic::ID Which, Operands In) {
  if ((Which == Intrinsic::ctlz || Which == Intrinsic::cttz) &&
      E.Request.Semantics.countOfZeroIsUndef())
    E.approximate("a count of zeros under this release's rules");
  if (const auto *Checked = dyn_cast<WithOverflowInst>(&Site)) {
    SymValue Result = mapLanes(In, [&](LaneOperands Lane) {
      return integerBinary(E, Checked->getBinaryOp(), Lane);
    });
    Result.append(mapLanes(In, [&](LaneOperands Lane) {
      return derive(overflows(Checked->getBinaryOp(), Lane[0].Bits,
                              Lane[1].Bits, Checked->isSigned())
                        .asBit(),
                    Lane);
    }));
    return Result;
  }
  return tryMapLanes(
      In, [&](LaneOperands Lane) { return computeLane(Site, Which, Lane); });
}

} // namespace irwhy::refine::smt
