#include "pipeline/IRUnit.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/StructuralHash.h"

using namespace llvm;

namespace irwhy {

static hash_code fingerprint(const Function &F) {
  hash_code Hash = hash_combine(StructuralHash(F, /*DetailedHash=*/true),
                                F.getAttributes().getRawPointer());
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    Hash = hash_combine(
        Hash, I.getRawSubclassOptionalData(), I.hasMetadataOtherThanDebugLoc(),
        Call ? Call->getAttributes().getRawPointer() : nullptr,
        isa<LoadInst, StoreInst>(I) ? Log2(getLoadStoreAlignment(&I)) : 0);
  }
  return Hash;
}

IRUnit::IRUnit(const Module &M, ArrayRef<const Function *> Functions,
               bool IsInterprocedural)
    : IsInterprocedural(IsInterprocedural) {
  for (const Function *F : Functions) {
    Names.push_back(F->getName().str());
    Types.push_back(F->getFunctionType());
  }
  if (is_contained(Names, ""))
    Names.clear();
  Hash = hashIn(M);
}

bool IRUnit::needsModule(const Module &M) const {
  return Names.empty() ||
         !equal(Names, Types, [&](StringRef Name, const FunctionType *Ty) {
           const Function *F = M.getFunction(Name);
           return F && !F->isDeclaration() && F->getFunctionType() == Ty;
         });
}

hash_code IRUnit::hashIn(const Module &M) const {
  hash_code All = hash_value(0);
  if (needsModule(M))
    for (const Function &F : M)
      All = hash_combine(All, fingerprint(F));
  else
    for (StringRef Name : Names)
      All = hash_combine(All, fingerprint(*M.getFunction(Name)));
  return All;
}

} // namespace irwhy
