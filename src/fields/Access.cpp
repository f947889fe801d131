#include "fields/Access.h"
#include "fields/Address.h"
#include "fields/Bits.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::fields {

static Extent extentOf(Type *ValueType, const DataLayout &DL) {
  TypeSize Size = DL.getTypeStoreSize(ValueType);
  return {Size.getKnownMinValue(), Size.isScalable(), ValueType};
}

static Extent extentOf(const Value &Length) {
  if (const auto *Known = dyn_cast<ConstantInt>(&Length))
    return {Known->getLimitedValue(MaxOffset)};
  return {knownFactor(Length), /*IsVariable=*/true};
}

bool isMemoryFunction(const Function *F) {
  if (!F || F->arg_size() < 3 || !F->getArg(0)->getType()->isPointerTy() ||
      !F->getArg(2)->getType()->isIntegerTy())
    return false;
  StringRef Name = F->getName();
  if (!Name.consume_back(".inline") && Name.consume_back("_chk"))
    Name.consume_front("__");
  return is_contained({"memcpy", "memmove", "mempcpy", "memset"}, Name);
}

static SmallVector<Access, 2> accessesOfCall(const CallBase &Call) {
  const DataLayout &DL = Call.getDataLayout();
  if (isa<AnyMemIntrinsic>(Call) ||
      isMemoryFunction(Call.getCalledFunction())) {
    // A wrapper's access is counted where that is called.
    if (isMemoryFunction(Call.getFunction()))
      return {};
    Extent Span = extentOf(*Call.getArgOperand(2));
    SmallVector<Access, 2> TheAccess = {
        {Action::Store, Call.getArgOperand(0), Span}};
    if (Call.getArgOperand(1)->getType()->isPointerTy())
      TheAccess.push_back({Action::Load, Call.getArgOperand(1), Span});
    return TheAccess;
  }
  // Which lanes these touch is known only as they run.
  auto Lanes = [&](const Value &Vector) {
    return Extent{extentOf(Vector.getType()->getScalarType(), DL).Bytes, true};
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
  case Intrinsic::masked_expandload:
    return {{Action::Load, Call.getArgOperand(0), Lanes(Call)}};
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
  case Intrinsic::masked_compressstore:
    return {
        {Action::Store, Call.getArgOperand(1), Lanes(*Call.getArgOperand(0))}};
  }
  SmallVector<Access, 2> Copied;
  for (auto [Index, Argument] : enumerate(Call.args()))
    if (Type *Whole = Call.getParamByValType(Index))
      Copied.push_back({Action::Load, Argument, extentOf(Whole, DL)});
  return Copied;
}

SmallVector<Access, 2> accessesOf(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return accessesOfCall(*Call);
  const DataLayout &DL = I.getDataLayout();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    Extent Span = extentOf(I.getOperand(1)->getType(), DL);
    return {{Action::Load, I.getOperand(0), Span},
            {Action::Store, I.getOperand(0), Span}};
  }
  if (!isa<LoadInst, StoreInst>(I))
    return {};
  Extent Span = extentOf(getLoadStoreType(&I), DL);
  Span.Bits = bitsThatMatter(I);
  return {{isa<LoadInst>(I) ? Action::Load : Action::Store,
           getLoadStorePointerOperand(&I), Span}};
}

} // namespace irwhy::fields
