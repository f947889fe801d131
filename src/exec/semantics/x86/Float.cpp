// x86's floating-point intrinsics, in the default rounding mode.

#include "exec/semantics/x86/Lane.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;

namespace irwhy::exec::x86 {
namespace {

Type *elementType(const Lane &X, unsigned Operand = 0) {
  return X.Call.getArgOperand(Operand)->getType()->getScalarType();
}

FloatOperation operationOn(const Lane &X, LaneOperands In,
                           unsigned TypedAs = 0) {
  return {X.M, X.Call, elementType(X, TypedAs), In};
}

Scalar arithmetic(const Lane &X, unsigned Opcode, const Scalar &A,
                  const Scalar &B) {
  return floatArithmetic(X.M, X.Call, Opcode, elementType(X), {A, B});
}

bool isScalarForm(const Lane &X) {
  return X.Name.ends_with("ss") || X.Name.ends_with("sd");
}

/// A scalar form computes the first lane, and takes the rest from operand 0.
template <Scalar (*Compute)(Lane &)> Scalar orScalar(Lane &X) {
  return isScalarForm(X) && X.Index != 0 ? X.at(0, X.Index) : Compute(X);
}

/// The second operand wins a tie, and whenever there is a NaN.
template <CmpInst::Predicate FirstWins> Scalar pickExtreme(Lane &X) {
  const Scalar &A = X.at(0, X.Index), &B = X.at(1, X.Index);
  FloatOperation Both = operationOn(X, {A, B});
  const APFloat &Picked = Both[!FCmpInst::compare(Both[0], Both[1], FirstWins)];
  return Picked.isNaN() ? Both.yield(Picked)
                        : Both.yieldBits(Picked.bitcastToAPInt(), &Picked);
}

Scalar compareLanes(Lane &X) {
  using P = CmpInst;
  // The next bit only says whether a quiet NaN raises an exception.
  static constexpr P::Predicate ByImmediate[] = {
      P::FCMP_OEQ, P::FCMP_OLT, P::FCMP_OLE, P::FCMP_UNO,
      P::FCMP_UNE, P::FCMP_UGE, P::FCMP_UGT, P::FCMP_ORD,
      P::FCMP_UEQ, P::FCMP_ULT, P::FCMP_ULE, P::FCMP_FALSE,
      P::FCMP_ONE, P::FCMP_OGE, P::FCMP_OGT, P::FCMP_TRUE};
  FloatOperation Both = operationOn(X, {X.at(0, X.Index), X.at(1, X.Index)});
  return Both.yieldBits(
      APInt(1, FCmpInst::compare(Both[0], Both[1],
                                 ByImmediate[X.immediate() % 16]))
          .sext(X.Width));
}

Scalar compareFirst(Lane &X) {
  auto Predicate =
      StringSwitch<CmpInst::Predicate>(X.Name.split("comi").second.drop_back(3))
          .Case("eq", CmpInst::FCMP_OEQ)
          .Case("lt", CmpInst::FCMP_OLT)
          .Case("le", CmpInst::FCMP_OLE)
          .Case("gt", CmpInst::FCMP_OGT)
          .Case("ge", CmpInst::FCMP_OGE)
          .Default(CmpInst::FCMP_UNE);
  FloatOperation Both = operationOn(X, {X.at(0, 0), X.at(1, 0)});
  return Both.yieldBits(
      APInt(X.Width, FCmpInst::compare(Both[0], Both[1], Predicate)));
}

/// What does not fit gives the least integer. Lanes with no source are zero.
Scalar toInteger(Lane &X) {
  if (X.Index >= X.countOf(0))
    return Scalar::integer(X.Width, 0);
  FloatOperation Number = operationOn(X, X.at(0, X.Index));
  APSInt Whole(X.Width, /*isUnsigned=*/false);
  bool IsExact = false;
  if (Number[0].convertToInteger(Whole,
                                 X.Name.starts_with("cvtt")
                                     ? RoundingMode::TowardZero
                                     : RoundingMode::NearestTiesToEven,
                                 &IsExact) == APFloat::opInvalidOp)
    Whole = APInt::getSignedMinValue(X.Width);
  return Number.yieldBits(Whole);
}

/// By the low bits of the immediate, unless the next says to use the default.
RoundingMode roundingOf(const Lane &X) {
  static constexpr RoundingMode Modes[] = {
      RoundingMode::NearestTiesToEven, RoundingMode::TowardNegative,
      RoundingMode::TowardPositive, RoundingMode::TowardZero};
  return Modes[X.immediate() & 4 ? 0 : X.immediate() & 3];
}

Scalar narrow(Lane &X) {
  unsigned Source = isScalarForm(X);
  if (X.Index >= X.countOf(Source))
    return Scalar::integer(X.Width, 0);
  FloatOperation Wide = operationOn(X, X.at(Source, X.Index), Source);
  APFloat Number = Wide[0];
  bool LosesInfo = false;
  if (X.Width == 16)
    Number.convert(APFloat::IEEEhalf(), roundingOf(X), &LosesInfo);
  else
    Number.convert(APFloat::IEEEsingle(), RoundingMode::NearestTiesToEven,
                   &LosesInfo);
  return Wide.yield(Number);
}

Scalar roundToWhole(Lane &X) {
  FloatOperation Given = operationOn(X, X.at(isScalarForm(X), X.Index));
  APFloat Number = Given[0];
  Number.roundToIntegral(roundingOf(X));
  return Given.yield(Number);
}

template <bool OfRoot> Scalar estimateReciprocal(Lane &X) {
  FloatOperation Given = operationOn(X, X.at(0, X.Index));
  float Number = Given[0].convertToFloat();
  Scalar Result =
      Given.yield(APFloat(1 / (OfRoot ? std::sqrt(Number) : Number)));
  X.M.makeNondet(Result, "the last bits of an estimated reciprocal");
  return Result;
}

template <unsigned Opcode> Scalar combineNeighbours(Lane &X) {
  size_t First = (X.block() * X.perBlock()) + (2 * X.placeInHalf());
  return arithmetic(X, Opcode, X.at(X.side(), First),
                    X.at(X.side(), First + 1));
}

Scalar addOrSubtract(Lane &X) {
  return arithmetic(X, X.Index % 2 ? Instruction::FAdd : Instruction::FSub,
                    X.at(0, X.Index), X.at(1, X.Index));
}

Scalar fusedAddOrSubtract(Lane &X) {
  FloatOperation All =
      operationOn(X, {X.at(0, X.Index), X.at(1, X.Index), X.at(2, X.Index)});
  APFloat Number = All[0];
  Number.fusedMultiplyAdd(All[1], X.Index % 2 ? All[2] : -All[2],
                          RoundingMode::NearestTiesToEven);
  return All.yield(Number);
}

/// The immediate picks the products in its high half, and the lanes that get
/// their sum in its low half. The products are added in pairs.
Scalar dotProduct(Lane &X) {
  Scalar Zero = Scalar::integer(X.Width, 0);
  if (!((X.immediate() >> (X.Index % X.perBlock())) & 1))
    return Zero;
  auto Product = [&](size_t Place) {
    size_t At = (X.block() * X.perBlock()) + Place;
    return (X.immediate() >> (4 + Place)) & 1
               ? arithmetic(X, Instruction::FMul, X.at(0, At), X.at(1, At))
               : Zero;
  };
  auto Pair = [&](size_t Place) {
    Scalar First = Product(Place);
    return arithmetic(X, Instruction::FAdd, First, Product(Place + 1));
  };
  Scalar Low = Pair(0);
  return X.perBlock() == 2 ? Low
                           : arithmetic(X, Instruction::FAdd, Low, Pair(2));
}

} // namespace

ArrayRef<Row> floatRows() {
  static constexpr Row Rows[] = {
      {"max.", orScalar<pickExtreme<CmpInst::FCMP_OGT>>},
      {"min.", orScalar<pickExtreme<CmpInst::FCMP_OLT>>},
      {"cmp.", orScalar<compareLanes>},
      {"comi", compareFirst},
      {"ucomi", compareFirst},
      {"cvtpd2ps", narrow},
      {"cvt.pd2.ps", narrow},
      {"cvtsd2ss", orScalar<narrow>},
      {"vcvtps2ph.", narrow},
      {"cvt", toInteger},
      {"round.", orScalar<roundToWhole>},
      {"rcp.", orScalar<estimateReciprocal<false>>},
      {"rsqrt.", orScalar<estimateReciprocal<true>>},
      {"hadd.", combineNeighbours<Instruction::FAdd>},
      {"hsub.", combineNeighbours<Instruction::FSub>},
      {"addsub.", addOrSubtract},
      {"vfmaddsub.", fusedAddOrSubtract},
      {"dp", dotProduct},
  };
  return Rows;
}

} // namespace irwhy::exec::x86
