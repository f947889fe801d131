// The constants of new code. A fold tests a constant for being special, or two
// for being related, and goes wrong at the edge of that test.

#include "fuzz/MutationContext.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace irwhy::fuzz {

static APInt sized(int64_t Number, unsigned Width) {
  return APInt(64, Number).sextOrTrunc(Width);
}

static SmallVector<APInt> integersIn(const Function &F, unsigned Width) {
  SmallVector<APInt> All;
  for (const Instruction &I : instructions(F))
    for (const Value *Operand : I.operand_values())
      if (const APInt *Number = nullptr;
          !isa<AllocaInst>(I) &&
          PatternMatch::match(Operand, PatternMatch::m_APInt(Number)) &&
          Number->getBitWidth() > 1)
        All.push_back(Number->sextOrTrunc(Width));
  return All;
}

static APInt relatedTo(const APInt &Known, const APInt &Other, Random &Rng) {
  unsigned Width = Known.getBitWidth(), Shift = Known.urem(Width);
  const APInt Related[] = {Known,
                           Known,
                           Known,
                           Known + 1,
                           Known - 1,
                           -Known,
                           ~Known,
                           Known + Other,
                           Known - Other,
                           Known * Other,
                           Known.shl(1),
                           Known.ashr(1),
                           sized(Width, Width) - Known,
                           sized(Known.countr_zero(), Width),
                           APInt::getOneBitSet(Width, Shift),
                           APInt::getLowBitsSet(Width, Shift),
                           APInt::getAllOnes(Width).shl(Shift),
                           APInt::getAllOnes(Width).lshr(Shift)};
  return Rng.among(Related);
}

static APInt anyInteger(const Function &F, unsigned Width, Random &Rng) {
  if (Rng.oneIn(3))
    if (SmallVector<APInt> Known = integersIn(F, Width); !Known.empty()) {
      const APInt &First = Rng.among(Known);
      return relatedTo(First, Rng.among(Known), Rng);
    }
  APInt Power = APInt::getOneBitSet(Width, Rng.below(Width)),
        Least = APInt::getSignedMinValue(Width),
        Small = sized(int64_t(Rng.below(17)), Width);
  unsigned Narrow = std::min(Width, 8U << Rng.below(3));
  const APInt Special[] = {sized(0, Width),
                           sized(0, Width),
                           sized(0, Width),
                           sized(1, Width),
                           sized(1, Width),
                           sized(-1, Width),
                           sized(-1, Width),
                           sized(2, Width),
                           Small,
                           Small,
                           -Small,
                           Power,
                           Power,
                           Power - 1,
                           Power + 1,
                           -Power,
                           ~Power,
                           Least,
                           Least - 1,
                           Least + Small - 8,
                           sized(Width - 1, Width),
                           APInt::getLowBitsSet(Width, Narrow),
                           sized(int64_t(Rng.next()), Width)};
  return Rng.among(Special);
}

static APFloat anyFloat(const fltSemantics &Format, Random &Rng) {
  static constexpr double Plain[] = {
      0, 0, 0,  0,   1,   1,   1,   2,   2,     0.5,    0.5,   0.1,
      3, 4, 10, 127, 128, 255, 256, 1.5, 65536, 0x1p31, 0x1p53};
  APFloat Number(Rng.among(Plain));
  bool IsInexact = false;
  Number.convert(Format, APFloat::rmNearestTiesToEven, &IsInexact);
  const APFloat Special[] = {
      APFloat::getInf(Format),      APFloat::getInf(Format),
      APFloat::getQNaN(Format),     APFloat::getLargest(Format),
      APFloat::getSmallest(Format), APFloat::getSmallestNormalized(Format)};
  if (Rng.oneIn(5))
    Number = Rng.among(Special);
  return Rng.oneIn(3) ? -Number : Number;
}

/// Mostly a splat, which is all that many folds take.
static Constant *fillLanes(Type *Ty, Random &Rng,
                           function_ref<Constant *(Type *)> MakeLane) {
  Constant *First = MakeLane(Ty->getScalarType());
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if (!Vector)
    return First;
  SmallVector<Constant *> Lanes(Vector->getNumElements(), First);
  if (Rng.oneIn(3))
    for (Constant *&Lane : Lanes)
      if (!Rng.oneIn(3))
        Lane = MakeLane(Ty->getScalarType());
  if (Rng.oneIn(8))
    Lanes[Rng.below(Lanes.size())] = PoisonValue::get(Ty->getScalarType());
  return ConstantVector::get(Lanes);
}

Constant *MutationContext::constant(Type *Ty) {
  if (!isNumber(Ty))
    return Constant::getNullValue(Ty);
  return fillLanes(Ty, Rng, [&](Type *Lane) {
    return Lane->isIntegerTy()
               ? ConstantInt::get(
                     Lane, anyInteger(F, Lane->getIntegerBitWidth(), Rng))
               : ConstantFP::get(Lane, anyFloat(Lane->getFltSemantics(), Rng));
  });
}

Constant *MutationContext::constantFor(unsigned Opcode, unsigned OperandNo,
                                       Type *Ty) {
  bool IsIndex = Opcode == Instruction::GetElementPtr ||
                 Opcode == Instruction::ExtractElement ||
                 (Opcode == Instruction::InsertElement && OperandNo == 2);
  if (OperandNo == 0 || !Ty->isIntOrIntVectorTy() ||
      !(IsIndex || Instruction::isShift(Opcode) ||
        Instruction::isIntDivRem(Opcode)))
    return constant(Ty);
  unsigned Width = Ty->getScalarSizeInBits();
  return fillLanes(Ty, Rng, [&](Type *Lane) {
    APInt Number = anyInteger(F, Width, Rng);
    if (IsIndex)
      Number = sized(int64_t(Rng.below(6)) - Rng.oneIn(4), Width);
    else if (Instruction::isShift(Opcode) && Number.uge(Width))
      Number = Rng.oneIn(4) ? Width - 1 : Rng.below(Width);
    else if (Number.isZero() && Instruction::isIntDivRem(Opcode))
      Number.setBit(Rng.below(Width));
    return ConstantInt::get(Lane, Number);
  });
}

} // namespace irwhy::fuzz
