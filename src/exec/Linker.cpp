#include "exec/Linker.h"
#include "exec/cxxlib/Embedded.h"
#include "exec/libc/Library.h"
#include "ir/Libraries.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::exec {

/// A variable is one object wherever it is named, and the program's definition
/// of it wins. But the library keeps its own copy of a function that the
/// program has too, since passes work on the program's.
class Linker::Loader {
public:
  Loader(Linker &Linked, const Module &Program, const Libraries *Own)
      : Linked(Linked), Program(Program), Own(Own) {}

  void link();

private:
  GlobalValue *findInLibrary(StringRef Name);
  const GlobalValue &choose(GlobalValue &Symbol);
  void reach(const Value &Used);
  void scan(GlobalValue &Symbol);
  void prune(Module &Member);

  Linker &Linked;
  const Module &Program;
  const Libraries *Own;
  SmallPtrSet<const Constant *, 32> Reached;
  SmallVector<GlobalValue *> Worklist;
  /// The first declaration of each variable that only libc can define.
  StringMap<const GlobalValue *> Undefined;
};

static bool isForTargetOf(MemoryBufferRef Bitcode, const Module &Program) {
  Triple Own(cantFail(getBitcodeTargetTriple(Bitcode)));
  const Triple &Theirs = Program.getTargetTriple();
  return Own.getArch() == Theirs.getArch() && Own.getOS() == Theirs.getOS() &&
         Own.getArchPointerBitWidth() ==
             Program.getDataLayout().getPointerSizeInBits();
}

GlobalValue *Linker::Loader::findInLibrary(StringRef Name) {
  if (StringRef Helper = libc::helperOf(Name); !Helper.empty())
    Linked.Helpers[Helper] = cast_or_null<Function>(findInLibrary(Helper));
  if (Name.starts_with("llvm.") || libc::hasModel(Name) ||
      is_contained({"stdin", "stdout", "stderr"}, Name))
    return nullptr;
  std::optional<LibraryMember> Found = findLibraryMember(Name);
  // They are placed after the archive, whose constructors they may need.
  if (auto Theirs = Own ? Own->find(Name) : std::nullopt)
    Found = {UINT64_MAX - Theirs->Position, Theirs->Bitcode};
  if (!Found)
    return nullptr;
  if (!Linked.Members.contains(Found->Offset)) {
    if (!isForTargetOf(Found->Bitcode, Program))
      return nullptr;
    auto Opened =
        cantFail(getLazyBitcodeModule(Found->Bitcode, Program.getContext()));
    for (StringRef Root :
         {"llvm.global_ctors", "llvm.used", "llvm.compiler.used"})
      if (const GlobalValue *List = Opened->getNamedValue(Root))
        reach(*List);
    Linked.Members[Found->Offset] = std::move(Opened);
  }
  GlobalValue *Definition = Linked.Members[Found->Offset]->getNamedValue(Name);
  reach(*Definition);
  return Definition;
}

/// What \p Symbol, of the library, stands for.
const GlobalValue &Linker::Loader::choose(GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  bool IsVariable = isa<GlobalVariable>(Symbol);
  if (Symbol.hasLocalLinkage() || Name.starts_with("llvm.") ||
      (!IsVariable && !Symbol.isDeclaration()))
    return Symbol;
  const GlobalValue *Theirs = Program.getNamedValue(Name);
  if (Theirs && Theirs->hasLocalLinkage())
    Theirs = nullptr;
  bool IsTheirs = Theirs && !Theirs->isDeclarationForLinker();
  if (IsTheirs && IsVariable)
    return *Theirs;
  if (const GlobalValue *Definition = findInLibrary(Name))
    return *Definition;
  if (IsTheirs || (Theirs && IsVariable))
    return *Theirs;
  return IsVariable ? *Undefined.try_emplace(Name, &Symbol).first->second
                    : Symbol;
}

void Linker::Loader::reach(const Value &Used) {
  const auto *Known = dyn_cast<Constant>(&Used);
  if (!Known || isa<ConstantData>(Known) || !Reached.insert(Known).second)
    return;
  if (const auto *Symbol = dyn_cast<GlobalValue>(Known))
    return Worklist.push_back(const_cast<GlobalValue *>(Symbol));
  for (const Value *Part : Known->operand_values())
    reach(*Part);
}

void Linker::Loader::scan(GlobalValue &Symbol) {
  if (const GlobalValue &Chosen = choose(Symbol); &Chosen != &Symbol) {
    Linked.Resolved[&Symbol] = &Chosen;
    if (auto *Unused = dyn_cast<GlobalVariable>(&Symbol))
      Unused->setInitializer(nullptr);
    return;
  }
  // Most of Rust's `std` that a panic reaches is there to name the frames of a
  // backtrace. A run stops before that, at _Unwind_Backtrace.
  if (isa<Function>(Symbol) &&
      Symbol.getName().contains("12backtrace_rs9symbolize"))
    return cast<Function>(Symbol).deleteBody();
  cantFail(Symbol.materialize());
  for (const Value *Operand : Symbol.operand_values())
    reach(*Operand);
  auto *F = dyn_cast<Function>(&Symbol);
  if (!F)
    return;
  for (Instruction &I : instructions(*F)) {
    for (const Value *Operand : I.operand_values())
      reach(*Operand);
    // They come from inlining, and later passes do not keep them exact.
    I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
  }
}

void Linker::Loader::prune(Module &Member) {
  SmallVector<GlobalValue *, 0> Unreached;
  for (GlobalValue &Symbol : Member.global_values()) {
    if (Reached.contains(&Symbol))
      continue;
    Symbol.dropAllReferences();
    Unreached.push_back(&Symbol);
  }
  for (GlobalValue *Symbol : Unreached)
    Symbol->eraseFromParent();
}

/// A language's own runtime may well have an `error` of another type than
/// libc's.
static bool isNamesake(const GlobalValue &Declared,
                       const GlobalValue &Defined) {
  return !Declared.getName().starts_with("_") &&
         (isa<Function>(Declared) || Defined.getValueType()->isFunctionTy()) &&
         Declared.getValueType() != Defined.getValueType();
}

void Linker::Loader::link() {
  for (const GlobalValue &Symbol : Program.global_values()) {
    // The program's own copy of an inline function is what passes work on.
    bool IsOpen = isa<Function>(Symbol) ? Symbol.isDeclaration()
                                        : Symbol.isDeclarationForLinker();
    if (IsOpen && !Symbol.use_empty())
      if (const GlobalValue *Definition = findInLibrary(Symbol.getName());
          Definition && !isNamesake(Symbol, *Definition))
        Linked.Resolved[&Symbol] = Definition;
  }
  while (!Worklist.empty())
    scan(*Worklist.pop_back_val());
  for (auto &[Offset, Member] : reverse(Linked.Members)) {
    prune(*Member);
    Linked.Modules.push_back(Member.get());
  }
}

Linker::Linker(const Module &Program, bool UsesLibrary, const Libraries *Own)
    : Modules{&Program} {
  if (UsesLibrary)
    Loader(*this, Program, Own).link();
}

Linker::~Linker() = default;

void Linker::leaveToContext() {
  for (std::unique_ptr<Module> &Each : make_second_range(Members))
    std::ignore = Each.release();
}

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
