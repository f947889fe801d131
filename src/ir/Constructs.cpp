#include "ir/Constructs.h"
#include "ir/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy {

/// clang gives a reference and `this` the alignment of their type, and a
/// pointer that is declared `nonnull` none.
static Construct kindOfPointer(AttributeSet Attrs) {
  if (Attrs.hasAttribute(Attribute::StructRet))
    return Construct::None;
  if (Attrs.getAlignment())
    return Attrs.hasAttribute(Attribute::ByVal) ? Construct::None
                                                : Construct::Reference;
  return Attrs.hasAttribute(Attribute::NonNull) ? Construct::NonNullPointer
                                                : Construct::None;
}

static Construct kindOfParameter(AttributeList Attrs, unsigned Index,
                                 const Function *Callee) {
  Construct Kind = kindOfPointer(Attrs.getParamAttrs(Index));
  unsigned First = Attrs.hasParamAttr(0, Attribute::StructRet) ? 1 : 0;
  if (Kind != Construct::Reference || Index != First)
    return Kind;
  std::optional<bool> IsMember =
      Callee ? isMemberFunction(*Callee) : std::nullopt;
  if (!IsMember)
    return Construct::This | Construct::Reference;
  return *IsMember ? Construct::This : Construct::Reference;
}

/// Before any pass has run, only `pure` and `const` say that a function writes
/// nothing.
static Construct kindOfEffects(MemoryEffects Effects) {
  return Effects.onlyReadsMemory() ? Construct::Pure : Construct::None;
}

static Construct kindOfCall(const CallBase &Call) {
  if (isa<MemIntrinsic>(Call))
    return Construct::Copy;
  const Function *Callee = Call.getCalledFunction();
  if (Callee && is_contained({"mmap", "mmap64", "mremap", "munmap", "sbrk"},
                             Callee->getName()))
    return Construct::Mapping;
  Construct All = kindOfEffects(Call.getMemoryEffects());
  for (unsigned Index : seq(Call.arg_size())) {
    All |= kindOfParameter(Call.getAttributes(), Index, Callee);
    if (Callee)
      All |= kindOfParameter(Callee->getAttributes(), Index, Callee);
  }
  if (Callee && Callee->isVarArg() && !Callee->isDeclaration())
    All |= Construct::VariadicCall;
  return All;
}

static Construct kindOfLoad(const LoadInst &Load) {
  if (Load.hasMetadata(LLVMContext::MD_nonnull))
    return Construct::Reference;
  if (Load.getType()->isIntegerTy(8) && Load.hasMetadata(LLVMContext::MD_range))
    return Construct::Bool;
  return Load.getType()->isVectorTy() ? Construct::Vector : Construct::None;
}

Construct constructsOf(const Value &V, StringRef SourceLine) {
  using enum Construct;
  if (const auto *F = dyn_cast<Function>(&V))
    return kindOfEffects(F->getMemoryEffects());
  if (const auto *Parameter = dyn_cast<Argument>(&V))
    return kindOfParameter(Parameter->getParent()->getAttributes(),
                           Parameter->getArgNo(), Parameter->getParent());
  if (isa<GlobalVariable>(V))
    return V.getName().starts_with(".str")   ? LiteralString
           : V.getName().starts_with("_ZTV") ? VirtualTable
                                             : None;
  if (const auto *Call = dyn_cast<CallBase>(&V))
    return kindOfCall(*Call);
  if (const auto *End = dyn_cast<ReturnInst>(&V))
    return kindOfPointer(End->getFunction()->getAttributes().getRetAttrs());
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    return kindOfLoad(*Load);
  if (const auto *Store = dyn_cast<StoreInst>(&V))
    return Store->getAccessType()->isVectorTy() ? Vector : None;
  if (const auto *Slot = dyn_cast<AllocaInst>(&V))
    return holdsResult(*Slot) ? MissingReturn : LocalVariable;
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&V))
    return Address->getSourceElementType()->isStructTy() &&
                   Address->getNumIndices() == 2
               ? PointerArithmetic | Member
               : PointerArithmetic;
  // Only the source tells the end of a function from `__builtin_unreachable()`.
  if (const auto *End = dyn_cast<UnreachableInst>(&V))
    if (const Function &F = *End->getFunction();
        (!F.getReturnType()->isVoidTy() || F.hasStructRetAttr()) &&
        !SourceLine.contains_insensitive("unreachable"))
      return MissingReturn;
  return None;
}

} // namespace irwhy
