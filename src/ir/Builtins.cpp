#include "ir/Builtins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

bool isOwnNewOrDelete(const Function &F) {
  return !F.isDeclarationForLinker() &&
         F.hasFnAttribute(Attribute::NoBuiltin) &&
         (F.getName().starts_with("_Zn") || F.getName().starts_with("_Zd"));
}

SmallVector<const Function *> findRedefinedBuiltins(const Module &M) {
  TargetLibraryInfoImpl Library(M.getTargetTriple());
  SmallVector<const Function *> Found;
  for (const Function &F : M)
    if (LibFunc Known = NotLibFunc; !F.isDeclarationForLinker() &&
                                    !isOwnNewOrDelete(F) &&
                                    Library.getLibFunc(F, Known))
      Found.push_back(&F);
  return Found;
}

const Function *findOwnImplementation(const CallBase &Call) {
  Intrinsic::ID Which = Call.getIntrinsicID();
  // With a constant length it may become a few moves.
  if (!is_contained({Intrinsic::memset, Intrinsic::memcpy, Intrinsic::memmove},
                    Which) ||
      isa<Constant>(cast<MemIntrinsic>(Call).getLength()))
    return nullptr;
  const Function *Own = Call.getModule()->getFunction(
      Intrinsic::getBaseName(Which).split('.').second);
  return Own && !Own->isDeclarationForLinker() && Own->arg_size() == 3
             ? Own
             : nullptr;
}

void disableBuiltin(Module &M, StringRef Name) {
  std::string Attr = ("no-builtin-" + Name).str();
  for (Function &F : M)
    if (!F.isIntrinsic())
      F.addFnAttr(Attr);
}

std::string adviseOnRedefinedBuiltin(const Function &Own, bool IsFromSource) {
  // Clang ignores the flag for a few names that LLVM knows, such as `puts`.
  return formatv(
      IsFromSource
          ? "rename it, or compile every file with `-fno-builtin`; "
            "`-fno-builtin-{0}` is enough if clang knows that name"
          : "rename it, or give every function the attribute "
            "`\"no-builtin-{0}\"`, which is clang's `-fno-builtin-{0}`; "
            "`nobuiltin` on it protects only the calls that you wrote",
      Own.getName());
}

} // namespace irwhy
