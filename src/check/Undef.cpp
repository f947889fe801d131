#include "check/Undef.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

static uint64_t lowBitsOf(const Value &V) {
  unsigned Width = V.getType()->getScalarSizeInBits();
  return maskTrailingOnes<uint64_t>(Width == 0 ? 64 : std::min(Width, 64U));
}

/// Whether two values with just the bits of \p Mask compare differently.
static bool comparesBothWays(const ICmpInst &Compare, unsigned Index,
                             uint64_t Mask, const APInt &Other) {
  std::array<bool, 2> Seen = {};
  uint64_t Near = Other.getRawData()[0];
  for (uint64_t Bits : {uint64_t(0), Mask, Mask >> 1, Near, Near + 1, Near - 1})
    Seen[ICmpInst::compare(
        APInt(64, Bits & Mask).zextOrTrunc(Other.getBitWidth()), Other,
        Index == 0 ? Compare.getPredicate() : Compare.getSwappedPredicate())] =
        true;
  return Seen[0] && Seen[1];
}

AbstractValue spreadUndef(const Instruction &I, unsigned Index,
                          AbstractValue Given, const APInt *Other) {
  uint64_t All = lowBitsOf(*I.getOperand(Index)), Mask = Given.Mask & All;
  bool IsWhole = Mask == All, IsRestZero = IsWhole || Given.IsRestZero;
  std::optional<uint64_t> Bits = Other ? Other->tryZExtValue() : std::nullopt;
  bool ShiftsIt = Index == 0 && Bits && *Bits < uint64_t(popcount(All));
  switch (I.getOpcode()) {
  case Instruction::And:
    Mask &= Bits.value_or(0);
    IsRestZero |= Mask == Bits;
    break;
  case Instruction::Or:

    Mask &= ~Bits.value_or(UINT64_MAX);
    IsRestZero &= Bits == 0;
    break;
  case Instruction::Shl:
    Mask = ShiftsIt ? Mask << *Bits : 0;
    break;
  case Instruction::LShr:
  case Instruction::AShr:
    Mask = ShiftsIt ? Mask >> *Bits : 0;
    IsRestZero &= I.getOpcode() == Instruction::LShr;
    break;
  case Instruction::Trunc:
  case Instruction::ZExt:
    break;
  case Instruction::SExt:
    // It may be any of the values that are not negative.
    Mask &= All >> 1;
    break;
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Xor:
    IsRestZero = false;
    break;
  case Instruction::Mul:
    Mask = !Bits ? Mask : *Bits == 0 ? 0 : (Mask & -Mask) << countr_zero(*Bits);
    IsRestZero = false;
    break;
  case Instruction::ICmp:
    Mask = IsRestZero &&
           (!Other || comparesBothWays(cast<ICmpInst>(I), Index, Mask, *Other));
    break;
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    Mask = IsWhole && Bits != 1;
    IsRestZero = true;
    break;
  default:
    Mask = IsWhole && isa<BinaryOperator, FCmpInst, CastInst, UnaryOperator>(I)
               ? UINT64_MAX
               : 0;
  }
  Mask &= lowBitsOf(I);
  if (Mask == 0 || (I.getType()->getScalarSizeInBits() > 64 &&
                    !I.getType()->isFloatingPointTy()))
    return {};
  Given.Mask = Mask == lowBitsOf(I) ? UINT64_MAX : Mask;
  Given.IsRestZero = IsRestZero;
  return Given;
}

} // namespace irwhy::check
