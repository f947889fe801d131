#include "fuzz/Change.h"
#include "fuzz/Extract.h"
#include "refine/harness/Input.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace irwhy::fuzz {

using refine::keyOf;

/// Unlike llvm::hash_combine, it is the same in each run.
static uint64_t combine(std::initializer_list<uint64_t> Parts) {
  return accumulate(Parts, uint64_t(0), refine::mix);
}

static uint64_t operationOf(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return combine({I.getOpcode(), Call ? Call->getIntrinsicID() : 0});
}

static uint64_t flagsOf(const Instruction &I) {
  const auto *Compare = dyn_cast<CmpInst>(&I);
  return combine(
      {I.getRawSubclassOptionalData(),
       Compare ? unsigned(Compare->getPredicate()) : 0, I.isVolatile(),
       I.isAtomic(), I.hasMetadata(),
       isa<LoadInst, StoreInst>(I) ? getLoadStoreAlignment(&I).value() : 0});
}

static uint64_t classOf(const Type &Ty) {
  unsigned Width = Ty.getScalarSizeInBits();
  return combine({Ty.getScalarType()->getTypeID(), Ty.isVectorTy(),
                  isPowerOf2_32(Width) ? Width : Width > 64});
}

static uint64_t classOf(const Constant &C) {
  using namespace PatternMatch;
  const APFloat *Real = nullptr;
  if (match(&C, m_APFloat(Real)))
    return Real->classify();
  const APInt *Whole = nullptr;
  if (!match(&C, m_APInt(Whole)))
    return C.containsUndefOrPoisonElement() || isa<UndefValue>(C);
  return combine({Whole->isZero(), Whole->isOne(), Whole->isAllOnes(),
                  Whole->isPowerOf2(), Whole->isNegative(), Whole->isMask(),
                  Whole->isMaxSignedValue()});
}

/// Equal for an instruction and what it becomes, unless that is changed or
/// moved. An operand that is replaced is not a change of its user.
static uint64_t identityOf(const Instruction &I) {
  const Value &Named = *(isa<StoreInst>(I) ? I.getOperand(1) : &I);
  return combine({operationOf(I), flagsOf(I), classOf(*I.getType()),
                  I.getNumOperands(), keyOf(Named.getName()),
                  keyOf(I.getParent()->getName())});
}

using InstructionSet = SmallPtrSet<const Value *, 16>;

/// The instructions of \p F that \p Other lacks.
static void findMissing(const Function *F, const Function *Other,
                        InstructionSet &Missing) {
  SmallDenseMap<uint64_t, int, 32> Counts;
  if (Other)
    for (const Instruction &I : instructions(Other))
      ++Counts[identityOf(I)];
  if (F)
    for (const Instruction &I : instructions(F))
      if (--Counts[identityOf(I)] < 0)
        Missing.insert(&I);
}

static void add(const Instruction &I, const InstructionSet &Changed,
                bool HasGone, Change &To) {
  uint64_t Kind = combine({HasGone, operationOf(I)}),
           Detail = combine({flagsOf(I), classOf(*I.getType()), I.hasOneUse(),
                             I.getParent()->isEntryBlock()});
  const uint64_t Own = Kind;
  To.Parts.push_back(Own);
  constexpr size_t MaxOperands = 3;
  for (const Value *Operand :
       make_range(I.value_op_begin(),
                  I.value_op_begin() +
                      std::min<size_t>(I.getNumOperands(), MaxOperands))) {
    const auto *Fixed = dyn_cast<Constant>(Operand);
    uint64_t Link = Changed.contains(Operand)
                        ? operationOf(*cast<Instruction>(Operand))
                        : Fixed != nullptr;
    if (Changed.contains(Operand) && HasGone)
      To.Parts.push_back(combine({Own, Link}));
    Kind = combine({Kind, Link});
    const auto *Source = dyn_cast<Instruction>(Operand);
    Detail = combine({Detail, Fixed               ? classOf(*Fixed)
                              : Source && HasGone ? operationOf(*Source)
                                                  : 0});
  }
  To.Kinds.push_back(Kind);
  To.Details.push_back(combine({Kind, Detail}));
}

static void addGainedAttributes(const Function &Src, const Function &Tgt,
                                Change &To) {
  for (unsigned Index : Tgt.getAttributes().indexes())
    for (Attribute Each : Tgt.getAttributes().getAttributes(Index))
      if (!Each.isStringAttribute() && !Src.getAttributes().hasAttributeAtIndex(
                                           Index, Each.getKindAsEnum())) {
        uint64_t Kind = combine({Each.getKindAsEnum()});
        To.Kinds.push_back(Kind);
        To.Details.push_back(
            combine({Kind, Each.isIntAttribute() ? Each.getValueAsInt() : 0}));
      }
}

Change describeChange(Function &Root, const Module *Tgt) {
  Change Result;
  unsigned Place = 0;
  for (const Function *Src : listParts(Root)) {
    const Function *After = Tgt ? Tgt->getFunction(Src->getName()) : nullptr;
    InstructionSet Gone, Come;
    findMissing(Src, After, Gone);
    findMissing(After, Src, Come);
    for (const Instruction &I : instructions(Src)) {
      if (Gone.contains(&I) && !isa<ReturnInst>(I)) {
        add(I, Gone, /*HasGone=*/true, Result);
        Result.Focus.push_back(Place);
      }
      ++Place;
    }
    if (!After)
      continue;
    for (const Instruction &I : instructions(After))
      if (Come.contains(&I))
        add(I, Come, /*HasGone=*/false, Result);
    addGainedAttributes(*Src, *After, Result);
  }
  sort(Result.Parts);
  Result.Parts.erase(unique(Result.Parts), Result.Parts.end());
  return Result;
}

} // namespace irwhy::fuzz
