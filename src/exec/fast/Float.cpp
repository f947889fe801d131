// float and double, on the host's hardware.
//
// NaNs go the plain way, so that their bits do not depend on the host.

#include "exec/fast/Fast.h"
#include "exec/semantics/FloatHints.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include <bit>
#include <cmath>

using namespace llvm;

namespace irwhy::exec {
namespace {

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

template <typename T> T numberIn(const Slot &From) {
  return std::bit_cast<T>(BitsOf<T>(From.Bits));
}

template <typename T> bool putNumber(Frame &F, Register Where, T Number) {
  return !std::isnan(Number) && put(F, Where, std::bit_cast<BitsOf<T>>(Number));
}

/// Aux is set where the result may be poison or nondeterministic: there are
/// fast-math flags or hints, or denormals are flushed. Finite numbers are then
/// fine, unless nondeterminism is tracked.
bool isAllowed(const Op &O, const Machine &M, auto... Numbers) {
  return !O.Aux || (!M.tracksNondet() && (std::isfinite(Numbers) && ...));
}

template <typename T, typename Operation>
bool arithmetic(const Op &O, Frame &F, Machine &M) {
  const Slot &A = F[O.A], &B = F[O.B];
  T X = numberIn<T>(A), Y = numberIn<T>(B);
  auto Result = Operation()(X, Y);
  return !(A.Tag | B.Tag) && isAllowed(O, M, X, Y, Result) &&
         putNumber(F, O.Result, Result);
}

template <typename T> bool multiplyAdd(const Op &O, Frame &F, Machine &M) {
  const Slot &A = F[O.A], &B = F[O.B], &C = F[O.Imm];
  T X = numberIn<T>(A), Y = numberIn<T>(B), Z = numberIn<T>(C);
  T Result = (X * Y) + Z;
  return !(A.Tag | B.Tag | C.Tag) && !M.tracksNondet() &&
         isAllowed(O, M, X, Y, Z, Result) && putNumber(F, O.Result, Result);
}

/// Imm2 is the predicate, whose bits say which relations satisfy it.
template <typename T> bool compare(const Op &O, Frame &F, Machine &M) {
  const Slot &A = F[O.A], &B = F[O.B];
  T X = numberIn<T>(A), Y = numberIn<T>(B);
  unsigned Relation = (X == Y ? FCmpInst::FCMP_OEQ : FCmpInst::FCMP_FALSE) |
                      (X > Y ? FCmpInst::FCMP_OGT : FCmpInst::FCMP_FALSE) |
                      (X < Y ? FCmpInst::FCMP_OLT : FCmpInst::FCMP_FALSE);
  return !(A.Tag | B.Tag) && Relation && isAllowed(O, M, X, Y) &&
         put(F, O.Result, (Relation & O.Imm2) != 0);
}

/// Imm2 is the classes to test for.
template <typename T> bool classify(const Op &O, Frame &F, Machine &) {
  T X = numberIn<T>(F[O.A]);
  FPClassTest Class = std::isnormal(X) ? fcNormal
                      : X == 0         ? fcZero
                      : std::isinf(X)  ? fcInf
                                       : fcNone;
  Class &= std::signbit(X) ? fcNegative : fcPositive;
  return !F[O.A].Tag && Class &&
         put(F, O.Result, (Class & FPClassTest(O.Imm2)) != 0);
}

/// For a number that is not negative, signed and unsigned are the same.
template <typename T, bool Signed>
bool fromInteger(const Op &O, Frame &F, Machine &) {
  int64_t Whole = signExtend(F[O.A].Bits, O.Shift);
  return !F[O.A].Tag && (Signed || Whole >= 0) &&
         putNumber(F, O.Result, T(Whole));
}

template <typename T, bool Signed>
bool toInteger(const Op &O, Frame &F, Machine &M) {
  T X = numberIn<T>(F[O.A]);
  if (F[O.A].Tag || !(std::abs(X) < T(0x1p62)) || !isAllowed(O, M, X))
    return false;
  auto Whole = int64_t(X);
  uint64_t Bits = truncate(Whole, O.Shift);
  return (Signed ? signExtend(Bits, O.Shift) == Whole
                 : Whole >= 0 && int64_t(Bits) == Whole) &&
         put(F, O.Result, Bits);
}

template <typename T, auto Operation>
constexpr auto Unary = handler<arithmetic<T, decltype(Operation)>>;

template <typename T>
std::pair<Handler, unsigned> choose(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    return {handler<arithmetic<T, std::plus<>>>, 2};
  case Instruction::FSub:
    return {handler<arithmetic<T, std::minus<>>>, 2};
  case Instruction::FMul:
    return {handler<arithmetic<T, std::multiplies<>>>, 2};
  case Instruction::FDiv:
    return {handler<arithmetic<T, std::divides<>>>, 2};
  case Instruction::FCmp:
    return {handler<compare<T>>, 2};
  case Instruction::FNeg:
    return {Unary<T, [](T X, T) { return -X; }>, 1};
  case Instruction::FPExt:
  case Instruction::FPTrunc: {
    using Other = std::conditional_t<sizeof(T) == 4, double, float>;
    if (I.getType()->getScalarSizeInBits() != 8 * sizeof(Other))
      return {};
    return {Unary<T, [](T X, T) { return Other(X); }>, 1};
  }
  case Instruction::SIToFP:
    return {handler<fromInteger<T, true>>, 1};
  case Instruction::UIToFP:
    return {handler<fromInteger<T, false>>, 1};
  case Instruction::FPToSI:
    return {handler<toInteger<T, true>>, 1};
  case Instruction::FPToUI:
    return {handler<toInteger<T, false>>, 1};
  default:
    break;
  }
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : 0) {
  case Intrinsic::fmuladd:
    return {handler<multiplyAdd<T>>, 3};
  case Intrinsic::is_fpclass:
    return {handler<classify<T>>, 1};
  case Intrinsic::fabs:
    return {Unary<T, [](T X, T) { return std::abs(X); }>, 1};
  case Intrinsic::sqrt:
    return {Unary<T, [](T X, T) { return std::sqrt(X); }>, 1};
  case Intrinsic::floor:
    return {Unary<T, [](T X, T) { return std::floor(X); }>, 1};
  case Intrinsic::ceil:
    return {Unary<T, [](T X, T) { return std::ceil(X); }>, 1};
  default:
    return {};
  }
}

} // namespace

bool selectFloat(Emitter &E, const Instruction &I) {
  // The handlers round to nearest, and raise no flags.
  if (I.getNumOperands() == 0 || E.M.Hints.usesEnvironment())
    return false;
  Type *Float = I.getOperand(0)->getType()->getScalarType();
  Type *Other = I.getType()->getScalarType();
  if (isa<SIToFPInst, UIToFPInst>(I))
    std::swap(Float, Other);
  if (!Float->isFloatTy() && !Float->isDoubleTy())
    return false;

  auto [Chosen, Arity] =
      Float->isFloatTy() ? choose<float>(I) : choose<double>(I);
  Op Pattern{.Run = Chosen,
             .Shift = shiftFor(Other->getScalarSizeInBits()),
             .Kind = OpKind::Float};
  Pattern.Aux = (isa<FPMathOperator>(I) && I.getFastMathFlags().any()) ||
                !E.M.Hints.nondetIn(I).empty() ||
                I.getFunction()->getDenormalMode(Float->getFltSemantics()) !=
                    DenormalMode::getIEEE();
  // Only the plain path picks the sign of a zero, and flushes denormals.
  if (Pattern.Aux && E.M.Built.Alone)
    return false;
  if (const auto *Compare = dyn_cast<FCmpInst>(&I))
    Pattern.Imm2 = Compare->getPredicate();
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
      Call && Call->getIntrinsicID() == Intrinsic::is_fpclass)
    Pattern.Imm2 = cast<ConstantInt>(Call->getArgOperand(1))->getZExtValue();
  return addForEachLane(E, I, Pattern, Arity);
}

} // namespace irwhy::exec
