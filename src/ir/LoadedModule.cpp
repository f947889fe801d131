#include "ir/LoadedModule.h"
#include "ir/Link.h"
#include "ir/ParseError.h"
#include "ir/Print.h"
#include "ir/Rust.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace irwhy {

/// The layout that `opt` would give a module, where it would not keep its own.
static std::optional<std::string> chooseLayout(const TargetOverrides &Target,
                                               StringRef OwnTriple,
                                               StringRef OwnLayout) {
  if (!Target.Layout.empty())
    return Target.Layout;
  if (!OwnLayout.empty())
    return std::nullopt;
  Triple Chosen(Target.Triple.empty() ? OwnTriple.str() : Target.Triple);
  InitializeAllTargetInfos();
  std::string Ignored;
  if (!TargetRegistry::lookupTarget(Chosen, Ignored))
    return std::nullopt;
  return Chosen.computeDataLayout(Target.ABI);
}

struct LoadedModule::ParserNotes {
  SlotMapping Slots;
  AsmParserContext Recorded;
};

LoadedModule::~LoadedModule() = default;

LoadedModule::LoadedModule(Module &Borrowed)
    : LoadedModule("", Borrowed.getSourceFileName().empty()
                           ? "<module>"
                           : Borrowed.getSourceFileName()) {
  IR = &Borrowed;
}

LoadedModule::LoadedModule(StringRef Contents, StringRef Name)
    : Name(Name), Originals(Name) {
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Contents, Name),
                             SMLoc());
  Context.enableDebugTypeODRUniquing();
}

// Both readers verify a module that has debug info while they upgrade it, and
// abort if it is broken. So that upgrade is left to verifyInput().

Error LoadedModule::parseText(const TargetOverrides &Target) {
  Owned = std::make_unique<Module>(Name, Context);
  IR = Owned.get();
  SMDiagnostic Problem;
  if (!Name.empty())
    Unplaced = std::make_unique<ParserNotes>();
  auto Layout = [&](StringRef Triple, StringRef Own) {
    return chooseLayout(Target, Triple, Own);
  };
  if (LLParser(contents(), Sources, Problem, IR, nullptr, Context,
               Unplaced ? &Unplaced->Slots : nullptr,
               Unplaced ? &Unplaced->Recorded : nullptr)
          .Run(/*UpgradeDebugInfo=*/false, Layout))
    return make_error<InputError>(explainParseError(Problem, contents()));
  return Error::success();
}

const Positions &LoadedModule::places() const {
  if (std::unique_ptr<ParserNotes> Notes = std::move(Unplaced))
    Places = findPositions(*IR, Sources, Notes->Recorded, Notes->Slots);
  return Places;
}

bool LoadedModule::looksOptimized() const {
  // rustc writes neither `norecurse` nor a plain `tail`, and passes nearly
  // always add one.
  auto IsMarkedTail = [](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && Call->getTailCallKind() == CallInst::TCK_Tail;
  };
  if (isFromRustc(*IR) && any_of(*IR, [&](const Function &F) {
        return !F.isDeclaration() &&
               (F.doesNotRecurse() || any_of(instructions(F), IsMarkedTail));
      }))
    return true;
  // Front ends hardly ever write `local_unnamed_addr`, and globalopt always
  // does.
  return any_of(IR->global_values(), [](const GlobalValue &Each) {
    return Each.getUnnamedAddr() == GlobalValue::UnnamedAddr::Local;
  });
}

Error LoadedModule::parseBitcode(const TargetOverrides &Target) {
  auto &NoUpgrade = *static_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]);
  scope_exit Restore([&, Was = bool(NoUpgrade)] { NoUpgrade = Was; });
  NoUpgrade = true;

  ParserCallbacks Callbacks([&](StringRef Triple, StringRef Own) {
    return chooseLayout(Target, Triple, Own);
  });
  if (Error Failure = parseBitcodeFile({contents(), Name}, Context, Callbacks)
                          .moveInto(Owned))
    return inputError(Code::UnreadableInput,
                      Name + " is bitcode that LLVM 22 cannot read: " +
                          toString(std::move(Failure)),
                      "it may be cut short, or come from a newer LLVM");
  IR = Owned.get();
  return Error::success();
}

Expected<std::unique_ptr<LoadedModule>>
LoadedModule::parse(StringRef Contents, StringRef Name,
                    const TargetOverrides &Target) {
  std::unique_ptr<LoadedModule> Loaded(new LoadedModule(Contents, Name));
  if (Error Failure = identify_magic(Contents) == file_magic::bitcode
                          ? Loaded->parseBitcode(Target)
                          : Loaded->parseText(Target))
    return Failure;
  if (!Target.Triple.empty())
    Loaded->IR->setTargetTriple(Triple(Target.Triple));
  return Loaded;
}

Expected<std::unique_ptr<LoadedModule>>
LoadedModule::link(std::vector<std::unique_ptr<LoadedModule>> Parts) {
  SmallVector<Module *> Modules;
  for (const auto &Part : Parts) {
    // They are found by name, so before any changes.
    Part->places();
    Modules.push_back(Part->IR);
  }
  renameClashingLocals(Modules);
  auto Files =
      map_to_vector(Modules, [](Module *Each) { return moduleBitcode(*Each); });
  Expected<std::string> Bitcode = linkBitcode(to_vector_of<StringRef>(Files));
  if (!Bitcode)
    return Bitcode.takeError();
  auto Whole = parse(*Bitcode, Parts.front()->name());
  if (Whole)
    (*Whole)->Parts = std::move(Parts);
  return Whole;
}

SmallVector<const LoadedModule *, 1> LoadedModule::parts() const {
  SmallVector<const LoadedModule *, 1> All;
  for (const auto &Part : Parts)
    All.push_back(Part.get());
  if (All.empty())
    All.push_back(this);
  return All;
}

const LoadedModule *LoadedModule::partWith(StringRef Symbol) const {
  auto Strength = [&](const LoadedModule *Part) {
    const GlobalValue *Own = Part->IR->getNamedValue(Symbol);
    return !Own ? 0
                : 1 + !Own->isDeclaration() + !Own->isDeclarationForLinker() +
                      Own->isStrongDefinitionForLinker();
  };
  const LoadedModule *Best = std::ranges::max(parts(), {}, Strength);
  return Strength(Best) ? Best : nullptr;
}

} // namespace irwhy
