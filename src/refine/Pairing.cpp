#include "refine/Pairing.h"
#include "exec/Interpreter.h"
#include "ir/Print.h"
#include "refine/harness/FunctionHarness.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::refine {

static const Function *otherHalf(const Function &F, StringRef Own,
                                 StringRef Other) {
  StringRef Name = F.getName();
  const Function *Found = Name.consume_front(Own)
                              ? F.getParent()->getFunction((Other + Name).str())
                              : nullptr;
  return Found && !Found->isDeclaration() && !F.isDeclaration() ? Found
                                                                : nullptr;
}

const Function *targetOfPair(const Function &F) {
  return otherHalf(F, "src", "tgt");
}

const Function *sourceOfPair(const Function &F) {
  return otherHalf(F, "tgt", "src");
}

bool areSameStructors(ArrayRef<exec::Structor> A, ArrayRef<exec::Structor> B) {
  auto NameOf = [](const exec::Structor &Each) {
    return Each.Callee ? Each.Callee->getName() : Each.List->getName();
  };
  return std::ranges::equal(A, B, {}, NameOf, NameOf);
}

/// Passes delete the stores to a global that nothing reads.
static bool mayBeRead(const Value &Pointer) {
  return any_of(Pointer.uses(), [](const Use &Each) {
    if (isa<GEPOperator>(Each.getUser()))
      return mayBeRead(*Each.getUser());
    return !isa<StoreInst, MemIntrinsic>(Each.getUser()) ||
           Each.getOperandNo() != (isa<StoreInst>(Each.getUser()) ? 1 : 0);
  });
}

/// Gives each global the same address in both versions. Any address is allowed,
/// but if they differed, so would every hash of a pointer. For machine code
/// that is just what is wanted: see MachineCheck.cpp.
void Pairing::planAddresses(bool AreShared) {
  const DataLayout &Layout = Src.module().getDataLayout();
  exec::Windows Shares(std::clamp(Layout.getPointerSizeInBits(),
                                  exec::Windows::MinPointerWidth, 64U));
  NextAddress = Shares.end();
  for (const GlobalObject &Own : concat<const GlobalObject>(
           Src.module().functions(), Src.module().globals())) {
    const auto *Other = dyn_cast_or_null<GlobalObject>(
        Tgt.module().getNamedValue(Own.getName()));
    if (!Other)
      continue;
    Align Alignment = Align(isa<Function>(Own) ? 16 : 1);
    uint64_t Size = 0;
    for (const GlobalObject *Each : {&Own, Other}) {
      if (Each == &Own || !Own.isDeclaration())
        Alignment = std::max(Alignment,
                             Each->getPointerAlignment(Each->getDataLayout()));
      if (const auto *Variable = dyn_cast<GlobalVariable>(Each)) {
        Size = std::max(Size, sizeOf(*Variable));
        if (!Variable->isDeclaration() && !Variable->getAlign())
          Alignment = std::max(
              Alignment, Each->getDataLayout().getPreferredAlign(Variable));
      }
    }
    uint64_t Address = exec::skewedAddress(NextAddress, Alignment);
    if (SaturatingAdd(Address, Size, exec::Gap) > Shares.top())
      continue;
    Addresses[&Own] = Address;
    if (AreShared)
      Addresses[Other] = Address;
    NextAddress = Address + Size + exec::Gap;
  }
}

Pairing::Pairing(const LoadedModule &Src, const LoadedModule &Tgt,
                 const HarnessOptions &Options)
    : Src(Src), Tgt(Tgt), SrcUses(Src.module()), TgtUses(Tgt.module()),
      Exposed(from_range, Options.Exposed) {
  planAddresses(/*AreShared=*/!Options.Machine);
  RunsConstructors = !areSameStructors(exec::listConstructors(Src.module()),
                                       exec::listConstructors(Tgt.module()));
  CopiesMemory = any_of(Src.module(), [](const Function &F) {
    return !F.use_empty() &&
           (F.getName().contains("memcpy") || F.getName().contains("memmove"));
  });
  for (const GlobalVariable &Global : Src.module().globals()) {
    StringRef Name = Global.getName();
    if (Name.empty() || Name.starts_with("llvm."))
      continue;
    if (!Global.hasDefinitiveInitializer() || Exposed.contains(Name) ||
        !(Global.isConstant() || Global.hasLocalLinkage() || RunsConstructors ||
          Options.KeepsInitializers)) {
      Shared[keyOf(Name)] = Name;
      continue;
    }
    const GlobalVariable *Other = Tgt.module().getNamedGlobal(Name);
    if (Other && !Other->isConstant() && Other->hasInitializer() &&
        (!Other->hasLocalLinkage() || mayBeRead(*Other)) &&
        typeName(*Other->getValueType()) == typeName(*Global.getValueType()))
      Compared.insert(Name);
  }
}

bool Pairing::isRoot(const Function &F) {
  // The body of an `available_externally` one is only a copy.
  return !F.isDeclarationForLinker() &&
         (!F.hasLocalLinkage() || F.hasAddressTaken());
}

bool Pairing::staysRoot(const Function &F) const {
  const Function *Other = counterpart(F);
  return Other && (&Src == &Tgt || (isRoot(F) && isRoot(*Other)));
}

bool isSameType(Type *A, Type *B) {
  if (A->getNumContainedTypes() == 0)
    return typeName(*A) == typeName(*B);
  auto Length = [](Type *Ty) -> uint64_t {
    if (const auto *Vector = dyn_cast<VectorType>(Ty))
      return Vector->getElementCount().getKnownMinValue();
    return Ty->isArrayTy()    ? Ty->getArrayNumElements()
           : Ty->isStructTy() ? cast<StructType>(Ty)->isPacked()
                              : Ty->isFunctionTy() && Ty->isFunctionVarArg();
  };
  return A->getTypeID() == B->getTypeID() && Length(A) == Length(B) &&
         equal(A->subtypes(), B->subtypes(), isSameType);
}

const Function *Pairing::counterpart(const Function &F) const {
  const Function *Other = nullptr;
  if (&Src == &Tgt) {
    Other = targetOfPair(F);
  } else if (F.hasName()) {
    Other = Tgt.module().getFunction(F.getName());
  } else {
    for (const Function &Each : Tgt.module())
      if (!Each.hasName() && functionName(Each) == functionName(F))
        Other = &Each;
  }
  return Other && !Other->isDeclaration() &&
                 isSameType(F.getFunctionType(), Other->getFunctionType())
             ? Other
             : nullptr;
}

bool Pairing::isFromHarness(const GlobalVariable &Global) const {
  if (!Global.hasInitializer())
    return true;
  if (!Shared.contains(keyOf(Global.getName())))
    return false;
  const GlobalVariable &Own = *Src.module().getNamedGlobal(Global.getName());
  return Global.isConstant() == Own.isConstant() &&
         (Global.hasLocalLinkage() == Own.hasLocalLinkage() ||
          Exposed.contains(Own.getName()));
}

bool Pairing::mayBeDropped(StringRef Symbol) const {
  const GlobalVariable &Own = *Src.module().getNamedGlobal(Symbol);
  return Own.isDeclaration() || Own.isDiscardableIfUnused();
}

} // namespace irwhy::refine
