// getelementptr, and what is known of where objects lie.

#include "refine/smt/encode/Encoder.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace irwhy::refine::smt {

/// Whether \p Index times \p Stride fails to fit in \p Width bits.
static Term scalingWraps(const Term &Index, uint64_t Stride, unsigned Width,
                         bool Signed) {
  Context Z = Index.context();
  unsigned Wide = std::max({Index.width(), Width, 64U}) + 1;
  Term Number = Index.resize(std::max(Index.width(), Width), /*Signed=*/true)
                    .resize(Wide, Signed);
  APInt Divisor(Wide, std::max<uint64_t>(Stride, 1));
  if (!Signed)
    return Z.number(APInt::getLowBitsSet(Wide, Width).udiv(Divisor))
        .less(Number);
  if (Index.width() + bit_width(Stride) <= Width ||
      (Index.width() == Width && Stride <= 1))
    return Z.truth(false);
  APInt Least = APInt::getSignedMinValue(Width).sext(Wide);
  return Number.less(Z.number(Least.sdiv(Divisor)), true) ||
         Z.number((~Least).sdiv(Divisor)).less(Number, true);
}

SymScalar computeAddress(Encoder &E, const GEPOperator &GEP, LaneOperands In) {
  SymScalar Result = In[0];
  Term &Address = Result.Bits, Zero = Address.like(0), Total = Zero,
       Moves = E.Z.truth(false), Leaves = Moves, WrapsSigned = Moves,
       WrapsUnsigned = Moves;
  auto CheckBounds = [&] {
    if (GEP.isInBounds())
      Leaves |= !E.Shared.isInside(Result, Zero);
  };
  CheckBounds();
  gep_type_iterator Step = gep_type_begin(GEP);
  for (const SymScalar &Given : In.drop_front()) {
    Term Index = Given.Bits;
    uint64_t Stride = 1;
    if (StructType *Struct = Step.getStructTypeOrNull())
      Index = E.Z.number(Zero.width(),
                         E.Layout.getStructLayout(Struct)->getElementOffset(
                             Index.constant()->getZExtValue()));
    else if (TypeSize Size = Step.getSequentialElementStride(E.Layout);
             Size.isScalable())
      E.unsupported("scalable vectors");
    else
      Stride = Size;
    ++Step;
    Term Offset = Index.resize(Zero.width(), /*Signed=*/true) *
                  E.Z.number(Zero.width(), Stride),
         Next = Address + Offset, Sum = Total + Offset;
    Moves |= !Index.isZero();
    WrapsSigned |=
        scalingWraps(Index, Stride, Zero.width(), true) ||
        (Total.isNegative().eq(Offset.isNegative()) &&
         Sum.isNegative().ne(Offset.isNegative())) ||
        Offset.isNegative().select(Address.less(Next), Next.less(Address));
    WrapsUnsigned |=
        scalingWraps(Index, Stride, Zero.width(), false) || Next.less(Address);
    Result.Poison |= Given.Poison;
    std::tie(Address, Total) = std::pair(Next, Sum);
    CheckBounds();
  }
  if (GEP.isInBounds()) {
    E.approximate(
        Moves && E.Shared.isSame(Result.Object, E.Shared.object(object::None)),
        "the bounds of a pointer that is made from an integer");
    Result.Poison |= Moves && Leaves;
    // The interpreter makes an object as large as the source needs.
    if (!E.isTgt())
      E.mayDifferFromInterpreter(Moves && Leaves && !Result.Object.isZero() &&
                                 E.Shared.isCallers(Result.Object));
  }
  // Whether a long step wraps depends on just where the object lies.
  if (!GEP.isInBounds() && GEP.getNoWrapFlags() != GEPNoWrapFlags::none())
    E.mayDifferFromInterpreter(
        Total.ne(Total.resize(Total.width() / 2).resize(Total.width(), true)));
  if (GEP.hasNoUnsignedSignedWrap())
    Result.Poison |= WrapsSigned;
  if (GEP.hasNoUnsignedWrap())
    Result.Poison |= WrapsUnsigned;
  if (GEP.getInRange())
    E.mayBreak("`inrange`");
  return Result;
}

void notePointerComparison(Encoder &E, const ICmpInst &Compare,
                           const SymScalar &Left, const SymScalar &Right) {
  SymbolicEnvironment &Shared = E.Shared;
  Term AreTwo = !Shared.isSame(Left.Object, Right.Object) &&
                !Left.Bits.isZero() && !Right.Bits.isZero();
  if (AreTwo.isFalse())
    return;
  Extent A = Shared.extentOf(Left.Object), B = Shared.extentOf(Right.Object);
  Shared.Axioms &= (AreTwo && A.IsApart && B.IsApart)
                       .implies((A.Base + A.Size).atMost(B.Base) ||
                                (B.Base + B.Size).atMost(A.Base));
  Shared.IsReplayable &= AreTwo.implies(Left.Bits.ne(Right.Bits));
  E.mayDifferFromInterpreter(AreTwo && !(E.Z.truth(Compare.isEquality()) &&
                                         Shared.isCallers(Left.Object) &&
                                         Shared.isCallers(Right.Object)));
}

} // namespace irwhy::refine::smt
