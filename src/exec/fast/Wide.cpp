// Arithmetic on i128, which hashes and number formatting use for the high half
// of a product. Such a value takes two slots, which have the same tag.

#include "exec/fast/Fast.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

using Wide = __uint128_t;
using SignedWide = __int128_t;

Wide wideIn(Frame &F, Register Where) {
  return Wide(F[advance(Where, 1)].Bits) << 64 | F[Where].Bits;
}

bool putWide(Frame &F, Register Where, Wide Value) {
  return put(F, Where, uint64_t(Value)) &&
         put(F, advance(Where, 1), uint64_t(Value >> 64));
}

/// Nothing for a result that is poison, or for undefined behaviour.
std::optional<Wide> computeWide(const Instruction &I, Wide A, Wide B) {
  auto Wrapping = [&](auto Overflows) -> std::optional<Wide> {
    Wide Result = 0;
    SignedWide Signed = 0;
    bool WrapsUnsigned = Overflows(A, B, &Result);
    if ((WrapsUnsigned && I.hasNoUnsignedWrap()) ||
        (I.hasNoSignedWrap() &&
         Overflows(SignedWide(A), SignedWide(B), &Signed)))
      return std::nullopt;
    return Result;
  };
  if ((I.isShift() && B >= 128) || (I.isIntDivRem() && B == 0))
    return std::nullopt;
  switch (I.getOpcode()) {
  case Instruction::Add:
    return Wrapping([](auto X, auto Y, auto *To) {
      return __builtin_add_overflow(X, Y, To);
    });
  case Instruction::Sub:
    return Wrapping([](auto X, auto Y, auto *To) {
      return __builtin_sub_overflow(X, Y, To);
    });
  case Instruction::Mul:
    return Wrapping([](auto X, auto Y, auto *To) {
      return __builtin_mul_overflow(X, Y, To);
    });
  case Instruction::And:
    return A & B;
  case Instruction::Xor:
    return A ^ B;
  case Instruction::Or:
    if (cast<PossiblyDisjointInst>(I).isDisjoint() && (A & B))
      return std::nullopt;
    return A | B;
  case Instruction::Shl:
    if ((I.hasNoUnsignedWrap() && A << B >> B != A) ||
        (I.hasNoSignedWrap() && SignedWide(A << B) >> B != SignedWide(A)))
      return std::nullopt;
    return A << B;
  case Instruction::URem:
    return A % B;
  default:
    break;
  }
  if (isa<PossiblyExactOperator>(I) && I.isExact())
    return std::nullopt;
  switch (I.getOpcode()) {
  case Instruction::LShr:
    return A >> B;
  case Instruction::AShr:
    return SignedWide(A) >> B;
  case Instruction::UDiv:
    return A / B;
  default:
    // Signed division is done only where it is the same as unsigned.
    if (SignedWide(A | B) < 0)
      return std::nullopt;
    return I.getOpcode() == Instruction::SDiv ? A / B : A % B;
  }
}

bool binaryWide(const Op &O, Frame &F, Machine &) {
  if (F[O.A].Tag | F[O.B].Tag)
    return false;
  std::optional<Wide> Result =
      computeWide(*O.Source, wideIn(F, O.A), wideIn(F, O.B));
  return Result && putWide(F, O.Result, *Result);
}

bool compareWide(const Op &O, Frame &F, Machine &) {
  const auto &Compare = cast<ICmpInst>(*O.Source);
  Wide A = wideIn(F, O.A), B = wideIn(F, O.B);
  if ((F[O.A].Tag | F[O.B].Tag) ||
      (Compare.hasSameSign() && SignedWide(A ^ B) < 0))
    return false;
  // Two small numbers in the same order compare the same.
  bool IsLess = Compare.isSigned() ? SignedWide(A) < SignedWide(B) : A < B;
  APInt Left(8, A == B ? 1 : IsLess ? 0 : 2), Right(8, 1);
  return put(F, O.Result,
             ICmpInst::compare(Left, Right, Compare.getPredicate()));
}

// For a cast, Shift is that of the narrow side.

bool extendToWide(const Op &O, Frame &F, Machine &) {
  int64_t Signed = signExtend(F[O.A].Bits, O.Shift);
  return !F[O.A].Tag && !(O.Aux && Signed < 0) &&
         putWide(F, O.Result,
                 isa<SExtInst>(O.Source) ? Wide(Signed) : F[O.A].Bits);
}

bool truncateWide(const Op &O, Frame &F, Machine &) {
  Wide Given = wideIn(F, O.A);
  uint64_t Result = truncate(uint64_t(Given), O.Shift);
  return !F[O.A].Tag && !(O.Source->hasNoUnsignedWrap() && Result != Given) &&
         !(O.Source->hasNoSignedWrap() &&
           Wide(signExtend(Result, O.Shift)) != Given) &&
         put(F, O.Result, Result);
}

} // namespace

bool selectWide(Emitter &E, const Instruction &I) {
  if (isa<BinaryOperator, ICmpInst>(I) &&
      I.getOperand(0)->getType()->isIntegerTy(128)) {
    E.add({isa<ICmpInst>(I) ? handler<compareWide> : handler<binaryWide>,
           E.result(), E.operand(0), E.operand(1)});
    return true;
  }
  if (!isa<ZExtInst, SExtInst, TruncInst>(I))
    return false;
  Type *Narrow = I.getOperand(0)->getType(), *Other = I.getType();
  if (isa<TruncInst>(I))
    std::swap(Narrow, Other);
  if (!Other->isIntegerTy(128) || Narrow->getIntegerBitWidth() > 64)
    return false;
  E.add(
      {.Run = isa<TruncInst>(I) ? handler<truncateWide> : handler<extendToWide>,
       .Result = E.result(),
       .A = E.operand(0),
       .Shift = shiftFor(Narrow->getIntegerBitWidth()),
       .Aux = I.hasPoisonGeneratingFlags()});
  return true;
}

} // namespace irwhy::exec
