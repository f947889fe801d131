// Adds or removes an attribute of the function or of a call, or metadata of a
// load.

#include "fuzz/MutationContext.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace irwhy::fuzz {

static ConstantRange chooseRange(MutationContext &M, Type *Ty) {
  auto Bound = [&] {
    return cast<ConstantInt>(M.constant(Ty->getScalarType()))->getValue();
  };
  APInt Lower = Bound(), Upper = Bound();
  return {Lower, Upper == Lower ? Upper - 1 : Upper};
}

static Attribute chooseForValue(MutationContext &M, Type *Ty, bool IsArgument) {
  LLVMContext &Context = Ty->getContext();
  if (M.Rng.oneIn(4) || !(isNumber(Ty) || Ty->isPointerTy()))
    return Attribute::get(Context, Attribute::NoUndef);
  if (Ty->isIntOrIntVectorTy())
    return Attribute::get(Context, Attribute::Range, chooseRange(M, Ty));
  if (Ty->isFPOrFPVectorTy()) {
    static constexpr FPClassTest Classes[] = {
        fcNan, fcInf, fcZero, fcNegZero, fcNegative, fcNan | fcInf};
    return Attribute::getWithNoFPClass(Context, M.Rng.among(Classes));
  }
  const Attribute OfPointer[] = {
      Attribute::get(Context, Attribute::NonNull),
      Attribute::getWithAlignment(Context, Align(1 << M.Rng.below(5))),
      Attribute::getWithDereferenceableBytes(Context, 1 << M.Rng.below(6)),
      Attribute::getWithDereferenceableOrNullBytes(Context, 8),
      // The rest are for an argument only.
      Attribute::get(Context, Attribute::NoAlias),
      Attribute::get(Context, Attribute::NoAlias),
      Attribute::get(Context, Attribute::ReadOnly),
      Attribute::getWithCaptureInfo(Context, CaptureInfo::none())};
  return M.Rng.among(ArrayRef(OfPointer).drop_back(IsArgument ? 0 : 4));
}

static Attribute chooseForFunction(LLVMContext &Context, Random &Rng) {
  const Attribute All[] = {
      Attribute::get(Context, Attribute::NoUnwind),
      Attribute::get(Context, Attribute::WillReturn),
      Attribute::get(Context, Attribute::MustProgress),
      Attribute::getWithMemoryEffects(Context, MemoryEffects::none()),
      Attribute::getWithMemoryEffects(Context, MemoryEffects::readOnly()),
      Attribute::getWithMemoryEffects(Context, MemoryEffects::argMemOnly())};
  return Rng.among(All);
}

/// \p Holder is a function or a call.
static void changeOneOf(MutationContext &M, auto &Holder) {
  FunctionType *Signature = Holder.getFunctionType();
  LLVMContext &Context = Signature->getContext();
  AttributeList Old = Holder.getAttributes();
  // The function's index is the one before the result's.
  unsigned Index = M.Rng.below(Signature->getNumParams() + 2) - 1;
  if (Index == AttributeList::ReturnIndex &&
      Signature->getReturnType()->isVoidTy())
    Index = AttributeList::FunctionIndex;
  if (AttributeSet Has = Old.getAttributes(Index);
      Has.hasAttributes() && M.Rng.oneIn(2))
    if (Attribute Dropped = M.Rng.among(Has); !Dropped.isStringAttribute())
      return Holder.setAttributes(
          Old.removeAttributeAtIndex(Context, Index, Dropped.getKindAsEnum()));
  Holder.setAttributes(Old.addAttributeAtIndex(
      Context, Index,
      Index == AttributeList::FunctionIndex
          ? chooseForFunction(Context, M.Rng)
          : chooseForValue(M, Signature->getContainedType(Index),
                           Index != AttributeList::ReturnIndex)));
}

static void changeMetadata(MutationContext &M, LoadInst &Load) {
  Type *Ty = Load.getType();
  unsigned Kind = M.Rng.oneIn(3)             ? LLVMContext::MD_noundef
                  : Ty->isPointerTy()        ? LLVMContext::MD_nonnull
                  : Ty->isIntOrIntVectorTy() ? LLVMContext::MD_range
                                             : LLVMContext::MD_noundef;
  if (Load.hasMetadata(Kind))
    return Load.setMetadata(Kind, nullptr);
  if (Kind != LLVMContext::MD_range)
    return Load.setMetadata(Kind, MDNode::get(Ty->getContext(), {}));
  ConstantRange Range = chooseRange(M, Ty);
  Load.setMetadata(Kind, MDBuilder(Ty->getContext())
                             .createRange(Range.getLower(), Range.getUpper()));
}

bool changeAttribute(MutationContext &M, Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I); Load && M.Rng.oneIn(2))
    changeMetadata(M, *Load);
  else if (auto *Call = dyn_cast<CallBase>(&I); Call && !M.Rng.oneIn(3))
    changeOneOf(M, *Call);
  else
    changeOneOf(M, M.F);
  return true;
}

} // namespace irwhy::fuzz
