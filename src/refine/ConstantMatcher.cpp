#include "refine/ConstantMatcher.h"
#include "refine/Pairing.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

class ConstantMatcher {
public:
  explicit ConstantMatcher(const DataLayout &Layout) : Layout(Layout) {}
  bool refines(const Constant &Src, const Constant &Tgt);

private:
  bool isSameSymbol(const GlobalValue &Src, const GlobalValue &Tgt);

  const DataLayout &Layout;
  /// These are taken to match while their contents are compared.
  DenseSet<std::pair<const Value *, const Value *>> Assumed;
};

bool ConstantMatcher::isSameSymbol(const GlobalValue &Src,
                                   const GlobalValue &Tgt) {
  const auto *SrcData = dyn_cast<GlobalVariable>(&Src),
             *TgtData = dyn_cast<GlobalVariable>(&Tgt);
  // Others can read an internal variable through this pointer. A constant may
  // have been merged with one like it.
  if (SrcData && TgtData && Src.hasLocalLinkage())
    return (Src.getName() == Tgt.getName() ||
            (SrcData->isConstant() && TgtData->isConstant() &&
             TgtData->hasDefinitiveInitializer())) &&
           TgtData->hasInitializer() &&
           (!Assumed.insert({&Src, &Tgt}).second ||
            refines(*SrcData->getInitializer(), *TgtData->getInitializer()));
  if (Src.getName() == Tgt.getName())
    return true;
  // An alias may give way to what it stands for, which may take its name.
  const Value *Aliasee = Src.stripPointerCastsAndAliases();
  return (Aliasee != &Src && !Src.isInterposable() &&
          Aliasee->getName() == Tgt.getName()) ||
         any_of(Src.users(), [&](const User *Each) {
           return isa<GlobalAlias>(Each) && Each->getName() == Tgt.getName();
         });
}

bool ConstantMatcher::refines(const Constant &Src, const Constant &Tgt) {
  if (!isSameType(Src.getType(), Tgt.getType()))
    return false;
  if (isa<UndefValue>(Src))
    return isa<PoisonValue>(Src) || !isa<PoisonValue>(Tgt);
  const auto *SrcData = dyn_cast<ConstantDataSequential>(&Src),
             *TgtData = dyn_cast<ConstantDataSequential>(&Tgt);
  if (SrcData && TgtData)
    return SrcData->getRawDataValues() == TgtData->getRawDataValues();
  if (Src.isNullValue())
    return Tgt.isNullValue();

  if (isa<ConstantAggregate, ConstantDataSequential>(Src)) {
    for (unsigned Index = 0;
         const Constant *Own = Src.getAggregateElement(Index); ++Index)
      if (const Constant *Other = Tgt.getAggregateElement(Index);
          !Other || !refines(*Own, *Other))
        return false;
    return true;
  }
  if (Src.getType()->isPointerTy()) {
    // The same address may be spelt with other types.
    APInt SrcOffset(Layout.getIndexTypeSizeInBits(Src.getType()), 0),
        TgtOffset = SrcOffset;
    auto BaseOf = [&](const Constant &Pointer, APInt &Offset) {
      return dyn_cast<GlobalValue>(Pointer.stripAndAccumulateConstantOffsets(
          Layout, Offset, /*AllowNonInbounds=*/true));
    };
    const GlobalValue *SrcBase = BaseOf(Src, SrcOffset),
                      *TgtBase = BaseOf(Tgt, TgtOffset);
    if (SrcBase && TgtBase)
      return SrcOffset == TgtOffset && isSameSymbol(*SrcBase, *TgtBase);
  }
  if (!isa<ConstantExpr>(Src))
    return to_string(Src) == to_string(Tgt);
  return Operator::getOpcode(&Src) == Operator::getOpcode(&Tgt) &&
         equal(Src.operands(), Tgt.operands(), [&](Value *Own, Value *Other) {
           return refines(*cast<Constant>(Own), *cast<Constant>(Other));
         });
}

} // namespace

bool constantRefines(const DataLayout &Layout, const Constant &Src,
                     const Constant &Tgt) {
  return ConstantMatcher(Layout).refines(Src, Tgt);
}

} // namespace irwhy::refine
