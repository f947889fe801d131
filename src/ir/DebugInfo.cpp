#include "ir/DebugInfo.h"
#include "ir/Compile.h"
#include "support/Files.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy {

const DISubprogram *subprogramOf(const Metadata *Scope) {
  for (unsigned Depth = 0;
       Depth != MaxDebugInfoDepth && isa_and_nonnull<DILexicalBlockBase>(Scope);
       ++Depth)
    Scope = cast<DILexicalBlockBase>(Scope)->getRawScope();
  return dyn_cast_or_null<DISubprogram>(Scope);
}

static const DISubprogram *subprogramOf(const Function &F) {
  return subprogramOf(F.getMetadata(LLVMContext::MD_dbg));
}

static const DICompileUnit *unitOf(const Metadata *Scope) {
  const DISubprogram *Routine = subprogramOf(Scope);
  return dyn_cast_or_null<DICompileUnit>(Routine ? Routine->getRawUnit()
                                                 : Scope);
}

SourcePosition::Language languageOf(const Metadata *Scope) {
  using enum SourcePosition::Language;
  const DICompileUnit *Unit = unitOf(Scope);
  if (!Unit)
    return Other;
  DISourceLanguageName Stated = Unit->getSourceLanguage();
  unsigned Name = Stated.getName();
  if (!Stated.hasVersionedName()) {
    auto Versioned = dwarf::toDW_LNAME(dwarf::SourceLanguage(Name));
    Name = Versioned ? Versioned->first : 0;
  }
  if (Name == dwarf::DW_LNAME_Rust)
    return Rust;
  // A language that DWARF has no number for often claims to be C, as LLVM's
  // own tutorial does.
  const auto *File = dyn_cast_or_null<DIFile>(Unit->getRawFile());
  if (!Unit->getProducer().contains("clang") &&
      !(File && isSourceFile(File->getFilename())))
    return Other;
  if (Name == dwarf::DW_LNAME_C)
    return C;
  return Name == dwarf::DW_LNAME_C_plus_plus ? Cxx : Other;
}

bool isLibraryFile(const Metadata *File) {
  static constexpr StringLiteral Roots[] = {"/rustc/", "/rust/deps/",
                                            "/usr/src/rustc-"};
  // A toolchain or a sysroot may be anywhere.
  static constexpr StringLiteral Folders[] = {
      "/usr/include/",     "/usr/local/include/", "/include/c++/",
      "/lib/clang/",       "/lib/gcc/",           "/lib/rustlib/",
      "/.cargo/registry/", "/.cargo/git/"};
  const auto *Named = dyn_cast_or_null<DIFile>(File);
  if (!Named)
    return false;
  std::string Path = absolutePath(Named->getFilename(), Named->getDirectory());
  return any_of(Roots,
                [&](StringRef Each) { return Path.starts_with(Each); }) ||
         any_of(Folders,
                [&](StringRef Each) { return StringRef(Path).contains(Each); });
}

bool isRustLibraryCode(const Function &F) {
  const Module &M = *F.getParent();
  const DISubprogram *Routine = subprogramOf(F);
  if (Routine)
    return languageOf(Routine) == SourcePosition::Language::Rust &&
           isLibraryFile(Routine->getRawFile());
  return (F.getName() == "main" || F.getName() == "__rust_try") &&
         M.getNamedMetadata("llvm.dbg.cu") && isFromRustc(M);
}

bool isIntrinsicWrapper(const Function &F) {
  return F.hasFnAttribute(Attribute::AlwaysInline) && !subprogramOf(F) &&
         F.getParent()->getNamedMetadata("llvm.dbg.cu");
}

std::optional<bool> isMemberFunction(const Function &F) {
  const DISubprogram *Routine = subprogramOf(F);
  const auto *Type = dyn_cast_or_null<DISubroutineType>(
      Routine ? Routine->getRawType() : nullptr);
  // The result's type comes first.
  const auto *Types =
      dyn_cast_or_null<MDTuple>(Type ? Type->getRawTypeArray() : nullptr);
  if (!Types || Types->getNumOperands() < 2)
    return std::nullopt;
  const auto *First = dyn_cast_or_null<DIType>(Types->getOperand(1));
  return First && First->isObjectPointer();
}

/// The variable that lives in \p V, or has it as its value.
static const DILocalVariable *variableOf(const Value &V) {
  SmallVector<DbgVariableRecord *> Records;
  findDbgUsers(const_cast<Value *>(&V), Records);
  for (const DbgVariableRecord *Each : Records)
    // A pointer to an alloca, or an inlined callee's parameter, is another one.
    if (const auto *Place =
            dyn_cast_or_null<DILocation>(Each->getDebugLoc().getAsMDNode());
        isa<AllocaInst>(V) ? !Each->isDbgValue()
                           : Place && !Place->getRawInlinedAt())
      return dyn_cast_or_null<DILocalVariable>(Each->getRawVariable());
  return nullptr;
}

/// Whether it is an alloca of no variable, where each variable has debug info.
static bool isTemporary(const Value &V) {
  const auto *Slot = dyn_cast<AllocaInst>(&V);
  const DICompileUnit *Unit =
      Slot ? unitOf(subprogramOf(*Slot->getFunction())) : nullptr;
  return Unit && Unit->getEmissionKind() == DICompileUnit::FullDebug &&
         !Slot->isArrayAllocation() && !variableOf(V);
}

bool holdsResult(const Value &V) {
  return isTemporary(V) && any_of(V.users(), [](const User *Each) {
           return isa<LoadInst>(Each) &&
                  any_of(Each->users(), IsaPred<ReturnInst>);
         });
}

std::string sourceNameOf(const Value &V) {
  if (isTemporary(V))
    return holdsResult(V) ? "the function's result" : "a temporary";
  const DIVariable *Variable = nullptr;
  if (const auto *Global = dyn_cast<GlobalVariable>(&V)) {
    if (Global->getName().starts_with(".str"))
      return "a string literal";
    if (const auto *Held = dyn_cast_or_null<DIGlobalVariableExpression>(
            Global->getMetadata(LLVMContext::MD_dbg)))
      Variable = dyn_cast_or_null<DIVariable>(Held->getRawVariable());
  } else if (isa<AllocaInst, Argument>(V)) {
    Variable = variableOf(V);
    // clang describes the slot that it stores a parameter to.
    for (const User *Each : V.users())
      if (!Variable && isa<Argument>(V) && isa<StoreInst>(Each) &&
          isa<AllocaInst>(Each->getOperand(1)))
        Variable = variableOf(*Each->getOperand(1));
  }
  if (!Variable || Variable->getName().empty())
    return "";
  return ("`" + Variable->getName() + "`").str();
}

} // namespace irwhy
