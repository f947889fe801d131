#include "fields/Bits.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace irwhy::fields {
namespace {

constexpr unsigned MaxAccessBits = 4096;

/// Follows values for a bounded number of steps. Beyond it, every bit matters.
class BitTracker {
public:
  explicit BitTracker(const Instruction &Access)
      : DL(Access.getDataLayout()),
        Pointer(getLoadStorePointerOperand(&Access)) {}

  APInt kept(const Value &Stored);
  APInt used(const Value &V);

private:
  APInt usedBy(const Use &Operand);
  bool isSamePlace(const Value &Other) const;
  static unsigned widthOf(const Value &V) {
    return V.getType()->getIntegerBitWidth();
  }

  const DataLayout &DL;
  const Value *Pointer;
  int Steps = 256;
};

} // namespace

bool BitTracker::isSamePlace(const Value &Other) const {
  return Other.getType() == Pointer->getType() &&
         Other.getPointerOffsetFrom(Pointer, DL) == 0;
}

/// The bits of \p Stored that are just as they were loaded from the same place.
APInt BitTracker::kept(const Value &Stored) {
  APInt None(widthOf(Stored), 0);
  const auto *Op = dyn_cast<Instruction>(&Stored);
  if (!Op || --Steps < 0)
    return None;
  auto Through = [&](unsigned Operand) {
    APInt Kept = kept(*Op->getOperand(Operand));
    if (Kept.isZero())
      return Kept;
    KnownBits Other = computeKnownBits(Op->getOperand(1 - Operand), DL);
    if (Op->getOpcode() == Instruction::Add)
      return Kept & APInt::getLowBitsSet(widthOf(Stored),
                                         Other.countMinTrailingZeros());
    return Kept &
           (Op->getOpcode() == Instruction::And ? Other.One : Other.Zero);
  };
  switch (Op->getOpcode()) {
  case Instruction::Load:
    return isSamePlace(*Op->getOperand(0)) ? ~None : None;
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::Add:
    return Through(0) | Through(1);
  case Instruction::Select:
    return kept(*Op->getOperand(1)) & kept(*Op->getOperand(2));
  case Instruction::PHI: {
    APInt Kept = ~None;
    for (const Value *Each : Op->operands())
      if (Kept &= kept(*Each); Kept.isZero())
        break;
    return Kept;
  }
  default:
    return None;
  }
}

APInt BitTracker::usedBy(const Use &Operand) {
  unsigned Width = widthOf(*Operand);
  APInt All = APInt::getAllOnes(Width);
  const auto &By = *cast<Instruction>(Operand.getUser());
  if (const auto *Store = dyn_cast<StoreInst>(&By))
    return isSamePlace(*Store->getPointerOperand()) ? ~kept(*Operand) : All;
  const APInt *Constant = nullptr;
  if (isa<BinaryOperator>(By) && Operand.getOperandNo() == 0)
    match(By.getOperand(1), m_APInt(Constant));
  switch (By.getOpcode()) {
  case Instruction::Trunc:
  case Instruction::ZExt:
    return used(By).zextOrTrunc(Width);
  case Instruction::And:
    return Constant ? used(By) & *Constant : used(By);
  case Instruction::Or:
    return Constant ? used(By) & ~*Constant : used(By);
  case Instruction::Xor:
  case Instruction::Freeze:
    return used(By);
  case Instruction::Select:
    return Operand.getOperandNo() ? used(By) : All;
  case Instruction::Shl:
    return Constant ? used(By).lshr(*Constant) : All;
  case Instruction::LShr:
    return Constant ? used(By).shl(*Constant) : All;
  case Instruction::AShr:
    return Constant ? used(By).shl(*Constant) | APInt::getSignMask(Width) : All;
  case Instruction::Add:
  case Instruction::Sub: {
    // A carry comes only from bits to which something is added.
    APInt Used = used(By);
    unsigned Lowest =
        computeKnownBits(By.getOperand(1 - Operand.getOperandNo()), DL)
            .countMinTrailingZeros();
    if (By.getOpcode() == Instruction::Sub && Operand.getOperandNo())
      Lowest = 0;
    if (Lowest < Used.getActiveBits())
      Used.setBits(Lowest, Used.getActiveBits());
    return Used;
  }
  case Instruction::ICmp: {
    // The highest bit-field is tested by comparing the whole word.
    const auto &Compare = cast<ICmpInst>(By);
    if (Compare.isEquality() || !match(By.getOperand(1), m_APInt(Constant)))
      return All;
    CmpInst::Predicate Unsigned = Compare.getUnsignedPredicate();
    bool IsBelow =
        Unsigned == CmpInst::ICMP_ULT || Unsigned == CmpInst::ICMP_UGE;
    unsigned Ignored =
        IsBelow ? Constant->countr_zero() : Constant->countr_one();
    return APInt::getBitsSetFrom(Width, std::min(Ignored, Width - 1));
  }
  default:
    return All;
  }
}

APInt BitTracker::used(const Value &V) {
  APInt Used(widthOf(V), 0);
  for (const Use &Each : V.uses()) {
    if (--Steps < 0)
      Used.setAllBits();
    if (Used.isAllOnes())
      break;
    Used |= usedBy(Each);
  }
  return Used;
}

/// A vectorized loop loads whole structs, and picks one member from them.
static APInt usedLanes(const Instruction &Load, unsigned Bits) {
  unsigned Lanes = cast<FixedVectorType>(Load.getType())->getNumElements();
  APInt Used(Lanes, 0);
  for (const User *By : Load.users()) {
    uint64_t Lane = 0;
    ArrayRef<int> Mask;
    if (match(By, m_ExtractElt(m_Value(), m_ConstantInt(Lane))) && Lane < Lanes)
      Used.setBit(Lane);
    else if (!match(By, m_Shuffle(m_Specific(&Load), m_Undef(), m_Mask(Mask))))
      Used.setAllBits();
    for (unsigned Picked : Mask)
      if (Picked < Lanes)
        Used.setBit(Picked);
  }
  return APIntOps::ScaleBitMask(Used, Bits);
}

std::optional<APInt> bitsThatMatter(const Instruction &LoadOrStore) {
  const DataLayout &DL = LoadOrStore.getDataLayout();
  Type *ValueType = getLoadStoreType(&LoadOrStore);
  bool IsLoad = isa<LoadInst>(LoadOrStore);
  if ((!ValueType->isIntegerTy() &&
       (!isa<FixedVectorType>(ValueType) || !IsLoad)) ||
      (IsLoad && LoadOrStore.use_empty()) ||
      !DL.typeSizeEqualsStoreSize(ValueType->getScalarType()) ||
      DL.getTypeSizeInBits(ValueType) > MaxAccessBits)
    return std::nullopt;
  BitTracker Tracker(LoadOrStore);
  APInt Bits = ValueType->isVectorTy()
                   ? usedLanes(LoadOrStore, DL.getTypeSizeInBits(ValueType))
               : IsLoad ? Tracker.used(LoadOrStore)
                        : ~Tracker.kept(*LoadOrStore.getOperand(0));
  if (Bits.isAllOnes())
    return std::nullopt;
  return DL.isBigEndian() && ValueType->isIntegerTy() ? Bits.reverseBits()
                                                      : Bits;
}

} // namespace irwhy::fields
