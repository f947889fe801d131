// Integer arithmetic of up to 64 bits.
//
// A value shifted to the top of a 64-bit word overflows exactly when it would
// at its own width, so one handler serves every width.

#include "exec/fast/Fast.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include <bit>

using namespace llvm;

namespace irwhy::exec {
namespace {

/// Computes Result from two plain operands, or returns false.
using Arithmetic = bool(uint64_t A, uint64_t B, const Op &O, uint64_t &Result);

template <Arithmetic *Compute> bool binary(const Op &O, Frame &F, Machine &) {
  const Slot &A = F[O.A], &B = F[O.B];
  uint64_t Result = 0;
  return !(A.Tag | B.Tag) && Compute(A.Bits, B.Bits, O, Result) &&
         put(F, O.Result, Result);
}

/// A hash of poison bytes is poison at every step, and must not be much slower
/// for it. A run with a log must see whether that poison was reported.
template <Arithmetic *Compute>
bool passPoisonOn(const Op &O, Frame &F, Machine &M) {
  const Slot &A = F[O.A], &B = F[O.B];
  uint64_t Result = 0;
  if ((A.Tag | B.Tag) != mark::Poison || M.options().Log ||
      !Compute(A.Bits, B.Bits, O, Result))
    return false;
  ++F.Code->PoisonedOps;
  F[O.Result].Origin = A.Tag ? A.Origin : B.Origin;
  return put(F, O.Result, Result, mark::Poison);
}

/// Any other scalar operator that cannot stop the run goes straight to its
/// semantics.
bool computeWithMarks(const Op &O, Frame &F, Machine &M) {
  const Instruction &I = *O.Source;
  if (!I.isBinaryOp() || I.isIntDivRem() || I.getType()->isVectorTy() ||
      M.Harness)
    return false;
  M.Current = &I;
  ++M.SlowOps;
  Scalar Result =
      integerBinary(M, I.getOpcode(), readSlot(F[O.A], 64 - O.Shift),
                    readSlot(F[O.B], 64 - O.Shift), &I);
  F.Code->PoisonedOps += Result.has(mark::Poison);
  writeSlots(&F[O.Result], Result);
  return true;
}

/// \p OfPoison need not check flags.
template <Arithmetic *Compute, Arithmetic *OfPoison = Compute>
constexpr auto Run =
    handler<binary<Compute>,
            handler<passPoisonOn<OfPoison>, handler<computeWithMarks>>>;

template <unsigned Opcode, typename T> bool wraps(T A, T B, T &Result) {
  if constexpr (Opcode == Instruction::Add)
    return __builtin_add_overflow(A, B, &Result);
  else if constexpr (Opcode == Instruction::Sub)
    return __builtin_sub_overflow(A, B, &Result);
  else
    return __builtin_mul_overflow(A, B, &Result);
}

template <unsigned Opcode, bool NSW, bool NUW>
bool wrapping(uint64_t A, uint64_t B, const Op &O, uint64_t &Result) {
  // Only one factor of a product is scaled.
  constexpr bool IsMul = Opcode == Instruction::Mul;
  uint64_t Top = A << O.Shift, Unsigned = 0;
  int64_t Signed = 0;
  bool WrapsUnsigned = wraps<Opcode>(Top, IsMul ? B : B << O.Shift, Unsigned);
  bool WrapsSigned = wraps<Opcode>(
      int64_t(Top), IsMul ? signExtend(B, O.Shift) : int64_t(B << O.Shift),
      Signed);
  Result = (NSW ? uint64_t(Signed) : Unsigned) >> O.Shift;
  return !(NSW && WrapsSigned) && !(NUW && WrapsUnsigned);
}

template <unsigned Opcode> Handler selectWrapping(const Instruction &I) {
  constexpr Arithmetic *Flagless = wrapping<Opcode, false, false>;
  if (I.hasNoSignedWrap())
    return I.hasNoUnsignedWrap() ? Run<wrapping<Opcode, true, true>, Flagless>
                                 : Run<wrapping<Opcode, true, false>, Flagless>;
  return I.hasNoUnsignedWrap() ? Run<wrapping<Opcode, false, true>, Flagless>
                               : Run<Flagless>;
}

/// The flags in Aux, for the handlers that are not specialized on them.
enum Flag : uint8_t { NoSignedWrap = 1, NoUnsignedWrap = 2, Strict = 4 };

uint8_t flagsOf(const Instruction &I) {
  if (isa<OverflowingBinaryOperator, TruncInst>(I))
    return (I.hasNoSignedWrap() ? NoSignedWrap : 0) |
           (I.hasNoUnsignedWrap() ? NoUnsignedWrap : 0);
  // exact, disjoint or nneg.
  return I.hasPoisonGeneratingFlags() ? Strict : 0;
}

template <bool Signed, bool Remainder>
bool divide(uint64_t A, uint64_t B, const Op &O, uint64_t &Result) {
  using T = std::conditional_t<Signed, int64_t, uint64_t>;
  T X = Signed ? signExtend(A, O.Shift) : A,
    Y = Signed ? signExtend(B, O.Shift) : B;
  if (Y == 0 || (Signed && Y == T(-1)))
    return false;
  Result = truncate(Remainder ? X % Y : X / Y, O.Shift);
  return !O.Aux || X % Y == 0;
}

/// A poison divisor is undefined behaviour.
template <bool Signed, bool Remainder>
bool dividePoison(const Op &O, Frame &F, Machine &M) {
  return !F[O.B].Tag && passPoisonOn<divide<Signed, Remainder>>(O, F, M);
}

template <bool Signed, bool Remainder>
constexpr auto Division = handler<binary<divide<Signed, Remainder>>,
                                  handler<dividePoison<Signed, Remainder>>>;

bool shiftLeft(uint64_t A, uint64_t B, const Op &O, uint64_t &Result) {
  if (B >= 64U - O.Shift)
    return false;
  uint64_t Top = A << O.Shift, Shifted = Top << B;
  Result = Shifted >> O.Shift;
  return !((O.Aux & NoUnsignedWrap) && Shifted >> B != Top) &&
         !((O.Aux & NoSignedWrap) && int64_t(Shifted) >> B != int64_t(Top));
}

template <bool Signed>
bool shiftRight(uint64_t A, uint64_t B, const Op &O, uint64_t &Result) {
  if (B >= 64U - O.Shift)
    return false;
  Result = Signed ? truncate(signExtend(A, O.Shift) >> B, O.Shift) : A >> B;
  return !O.Aux || A >> B << B == A;
}

template <typename Logic>
bool bitwise(uint64_t A, uint64_t B, const Op &O, uint64_t &Result) {
  Result = Logic()(A, B);
  return !(std::is_same_v<Logic, std::bit_or<>> && O.Aux && (A & B));
}

template <bool Signed, bool Greatest>
bool extremum(uint64_t A, uint64_t B, const Op &O, uint64_t &Result) {
  bool Less = Signed ? int64_t(A << O.Shift) < int64_t(B << O.Shift) : A < B;
  Result = Less == Greatest ? B : A;
  return true;
}

// The rest have one operand, which stands as both A and B. For a cast, Imm2 is
// the result's Shift.

bool truncateTo(uint64_t A, uint64_t, const Op &O, uint64_t &Result) {
  Result = truncate(A, O.Imm2);
  return !((O.Aux & NoUnsignedWrap) && Result != A) &&
         !((O.Aux & NoSignedWrap) &&
           signExtend(Result, O.Imm2) != signExtend(A, O.Shift));
}

bool zeroExtendTo(uint64_t A, uint64_t, const Op &O, uint64_t &Result) {
  Result = A;
  return !O.Aux || int64_t(A << O.Shift) >= 0;
}

bool signExtendTo(uint64_t A, uint64_t, const Op &O, uint64_t &Result) {
  Result = truncate(signExtend(A, O.Shift), O.Imm2);
  return true;
}

bool absolute(uint64_t A, uint64_t, const Op &O, uint64_t &Result) {
  Result = truncate(signExtend(A, O.Shift) < 0 ? -A : A, O.Shift);
  return signExtend(Result, O.Shift) >= 0;
}

template <Intrinsic::ID Which>
bool countBits(uint64_t A, uint64_t, const Op &O, uint64_t &Result) {
  if constexpr (Which == Intrinsic::ctpop)
    Result = std::popcount(A);
  else
    Result = Which == Intrinsic::ctlz ? std::countl_zero(A << O.Shift)
                                      : std::countr_zero(A);
  return Which == Intrinsic::ctpop || A != 0;
}

bool swapBytes(uint64_t A, uint64_t, const Op &O, uint64_t &Result) {
  Result = llvm::byteswap(A) >> O.Shift;
  return true;
}

template <bool Leftward> bool funnelShift(const Op &O, Frame &F, Machine &M) {
  const Slot &High = F[O.A], &Low = F[O.B], &Amount = F[O.Imm];
  uint64_t Tag = High.Tag | Low.Tag;
  if (Amount.Tag || (Tag && (Tag != mark::Poison || M.options().Log)))
    return false;
  if (Tag)
    F[O.Result].Origin = High.Tag ? High.Origin : Low.Origin;
  unsigned Width = 64 - O.Shift, By = Amount.Bits % Width;
  if (By == 0)
    return put(F, O.Result, Leftward ? High.Bits : Low.Bits, Tag);
  unsigned Left = Leftward ? By : Width - By;
  return put(
      F, O.Result,
      truncate((High.Bits << Left) | (Low.Bits >> (Width - Left)), O.Shift),
      Tag);
}

/// Where it does not overflow, a *.with.overflow is its flagged instruction.
template <Arithmetic *Compute>
bool withNoOverflow(const Op &O, Frame &F, Machine &M) {
  return binary<Compute>(O, F, M) && put(F, advance(O.Result, 1), 0);
}

template <unsigned Opcode> Handler selectChecked(bool Signed) {
  return Signed ? handler<withNoOverflow<wrapping<Opcode, true, false>>>
                : handler<withNoOverflow<wrapping<Opcode, false, true>>>;
}

struct Choice {
  Handler Run = nullptr;
  unsigned Arity = 2;
};

Choice chooseForIntrinsic(Intrinsic::ID Which) {
  switch (Which) {
  case Intrinsic::smax:
    return {Run<extremum<true, true>>};
  case Intrinsic::smin:
    return {Run<extremum<true, false>>};
  case Intrinsic::umax:
    return {Run<extremum<false, true>>};
  case Intrinsic::umin:
    return {Run<extremum<false, false>>};
  case Intrinsic::abs:
    return {Run<absolute>, 1};
  case Intrinsic::ctpop:
    return {Run<countBits<Intrinsic::ctpop>>, 1};
  case Intrinsic::ctlz:
    return {Run<countBits<Intrinsic::ctlz>>, 1};
  case Intrinsic::cttz:
    return {Run<countBits<Intrinsic::cttz>>, 1};
  case Intrinsic::bswap:
    return {Run<swapBytes>, 1};
  case Intrinsic::fshl:
    return {handler<funnelShift<true>>, 3};
  case Intrinsic::fshr:
    return {handler<funnelShift<false>>, 3};
  default:
    return {};
  }
}

Choice choose(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Add:
    return {selectWrapping<Instruction::Add>(I)};
  case Instruction::Sub:
    return {selectWrapping<Instruction::Sub>(I)};
  case Instruction::Mul:
    return {selectWrapping<Instruction::Mul>(I)};
  case Instruction::UDiv:
    return {Division<false, false>};
  case Instruction::SDiv:
    return {Division<true, false>};
  case Instruction::URem:
    return {Division<false, true>};
  case Instruction::SRem:
    return {Division<true, true>};
  case Instruction::Shl:
    return {Run<shiftLeft>};
  case Instruction::LShr:
    return {Run<shiftRight<false>>};
  case Instruction::AShr:
    return {Run<shiftRight<true>>};
  case Instruction::And:
    return {Run<bitwise<std::bit_and<>>>};
  case Instruction::Or:
    return {Run<bitwise<std::bit_or<>>>};
  case Instruction::Xor:
    return {Run<bitwise<std::bit_xor<>>>};
  case Instruction::Trunc:
    return {Run<truncateTo>, 1};
  case Instruction::ZExt:
    return {Run<zeroExtendTo>, 1};
  case Instruction::SExt:
    return {Run<signExtendTo>, 1};
  default:
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call ? chooseForIntrinsic(Call->getIntrinsicID()) : Choice();
  }
}

} // namespace

bool selectInteger(Emitter &E, const Instruction &I) {
  if (I.getNumOperands() == 0 ||
      !I.getOperand(0)->getType()->isIntOrIntVectorTy())
    return false;
  Type *OperandTy = I.getOperand(0)->getType();
  uint8_t Shift = shiftFor(OperandTy->getScalarSizeInBits());
  if (const auto *Checked = dyn_cast<WithOverflowInst>(&I)) {
    if (OperandTy->isVectorTy())
      return false;
    unsigned Opcode = Checked->getBinaryOp();
    auto Select = Opcode == Instruction::Add ? selectChecked<Instruction::Add>
                  : Opcode == Instruction::Sub
                      ? selectChecked<Instruction::Sub>
                      : selectChecked<Instruction::Mul>;
    E.add({.Run = Select(Checked->isSigned()),
           .Result = E.result(),
           .A = E.operand(0),
           .B = E.operand(1),
           .Shift = Shift,
           .Kind = OpKind::Integer});
    return true;
  }
  auto [Chosen, Arity] = choose(I);
  return addForEachLane(E, I,
                        {.Run = Chosen,
                         .Shift = Shift,
                         .Aux = flagsOf(I),
                         .Kind = OpKind::Integer,
                         .Imm2 = shiftFor(I.getType()->getScalarSizeInBits())},
                        Arity);
}

} // namespace irwhy::exec
