#include "exec/Linker.h"
#include "exec/cxxlib/Embedded.h"
#include "exec/libc/Library.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::exec {

static bool mayBeInLibrary(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  return Symbol.isDeclaration() && !Symbol.use_empty() &&
         !Name.starts_with("llvm.") && !libc::hasModel(Name) &&
         !is_contained({"stdin", "stdout", "stderr"}, Name);
}

static std::unique_ptr<Module> loadLibrary(const Module &Program) {
  MemoryBufferRef Bitcode(embeddedLibrary(), "");
  if (Bitcode.getBuffer().empty() ||
      none_of(Program.global_values(), mayBeInLibrary))
    return nullptr;
  Triple Own(cantFail(getBitcodeTargetTriple(Bitcode)));
  const Triple &Theirs = Program.getTargetTriple();
  if (Own.getArch() != Theirs.getArch() || Own.getOS() != Theirs.getOS() ||
      Own.getArchPointerBitWidth() !=
          Program.getDataLayout().getPointerSizeInBits())
    return nullptr;

  auto Library = cantFail(getLazyBitcodeModule(Bitcode, Program.getContext()));
  bool IsNeeded =
      any_of(Program.global_values(), [&](const GlobalValue &Symbol) {
        const GlobalValue *Offered = Library->getNamedValue(Symbol.getName());
        return mayBeInLibrary(Symbol) && Offered && !Offered->isDeclaration() &&
               !Offered->hasLocalLinkage();
      });
  if (!IsNeeded)
    return nullptr;
  cantFail(Library->materializeAll());
  return Library;
}

Linker::Linker(const Module &Program, bool UsesLibrary)
    : Library(UsesLibrary ? loadLibrary(Program) : nullptr), Modules{&Program} {
  if (!Library)
    return;
  Modules.push_back(Library.get());
  for (const GlobalValue &Own : Library->global_values()) {
    const GlobalValue *Theirs = Program.getNamedValue(Own.getName());
    if (!Theirs || Own.hasLocalLinkage() || Theirs->hasLocalLinkage() ||
        Own.getName().starts_with("llvm."))
      continue;
    if (Theirs->isDeclarationForLinker() && !Own.isDeclarationForLinker()) {
      // The program's own copy of an inline function is what passes work on.
      if (Theirs->isDeclaration() || !isa<Function>(Theirs))
        Resolved[Theirs] = &Own;
    } else if (Own.isDeclaration() || !isa<Function>(Own)) {
      Resolved[&Own] = Theirs;
    }
  }
}

Linker::~Linker() = default;

const GlobalValue &Linker::resolve(const GlobalValue &Symbol) const {
  return *Resolved.lookup_or(&Symbol, &Symbol);
}

const Function *Linker::directCallee(const CallBase &Call) const {
  const auto *Named = dyn_cast<GlobalValue>(Call.getCalledOperand());
  return Named
             ? dyn_cast<Function>(resolve(*Named).stripPointerCastsAndAliases())
             : nullptr;
}

} // namespace irwhy::exec
