#include "exec/native/NativeLibraries.h"
#include "exec/Missing.h"
#include "exec/libc/Library.h"
#include "exec/native/Protocol.h"
#include "finding/Finding.h"
#include "support/Child.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

asm(".pushsection .rodata\n"
    "IrwhyProcessBegin: .incbin \"" IRWHY_PROCESS_OBJECT "\"\n"
    "IrwhyProcessEnd:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char IrwhyProcessBegin[],
    IrwhyProcessEnd[];

namespace irwhy::exec {

bool isLibraryFile(StringRef Path) {
  StringRef Plain = Path.rtrim("0123456789.");
  return Path.ends_with(".a") || Path.ends_with(".o") || Plain.ends_with(".so");
}

bool isModelledLibrary(StringRef Name) {
  return is_contained({"atomic", "c", "dl", "gcc", "gcc_s", "gomp", "m", "omp",
                       "pthread", "rt", "stdc++", "stdc++fs", "util"},
                      Name);
}

/// Any other would need quoting for the assembler or for the linker.
static bool hasPlainName(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  return !Name.empty() && Name.size() < native::MaxNameBytes &&
         !Name.starts_with("llvm.") &&
         all_of(
             Name,
             [](char Each) {
               return isAlnum(Each) || StringRef("_.$-").contains(Each);
             });
}

bool NativeLibraries::mayDefine(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  if (!Symbol.isDeclaration() || Symbol.isThreadLocal() ||
      !hasPlainName(Symbol))
    return false;
  // A runtime may have its own `log` or `random`, but not its own `stdout`.
  if (isa<Function>(Symbol) && !Name.starts_with("_"))
    return !is_contained({"aligned_alloc", "calloc", "free", "malloc",
                          "malloc_usable_size", "memalign", "memcmp", "memcpy",
                          "memmove", "memset", "posix_memalign", "realloc"},
                         Name);
  return Name != "__dso_handle" && !libc::hasModel(Name) &&
         findSystemLibrary(Name).empty();
}

/// Whether a library may refer to it. Libraries have their own copies of inline
/// functions and of constants such as vtables.
static bool isExported(const GlobalObject &Symbol) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  return !Symbol.isDeclarationForLinker() && !Symbol.hasLocalLinkage() &&
         !Symbol.isThreadLocal() && hasPlainName(Symbol) &&
         Symbol.getName() != "main" &&
         findSystemLibrary(Symbol.getName()).empty() &&
         (!Symbol.hasLinkOnceLinkage() ||
          (Variable && !Variable->isConstant()));
}

/// Assembly with room for each of the program's symbols. The linker keeps only
/// those that a library refers to.
static std::string reserveExports(const Module &Program) {
  std::string Text = ".section .note.GNU-stack,\"\",@progbits\n";
  const DataLayout &Layout = Program.getDataLayout();
  for (auto [Index, Symbol] : enumerate(Program.global_objects())) {
    if (!isExported(Symbol))
      continue;
    bool IsData = isa<GlobalVariable>(Symbol);
    // One more byte keeps the end of an object apart from the next.
    Text += formatv(
        ".section .bss.{0},\"aw\",@nobits\n.balign {1}\n.{2} \"{3}\"\n"
        ".type \"{3}\",@{4}\n\"{3}\": .zero {5} + 1\n",
        Index, std::max(Align(16), Symbol.getPointerAlignment(Layout)).value(),
        Symbol.isWeakForLinker() && !IsData ? "weak" : "globl",
        Symbol.getName(), IsData ? "object" : "function",
        IsData ? Layout.getTypeAllocSize(Symbol.getValueType()).getFixedValue()
               : native::ClosureBytes);
  }
  return Text;
}

/// A shared library is then found where the linker found it.
static void addSearchPaths(ArrayRef<std::string> Words,
                           std::vector<std::string> &Command) {
  for (StringRef Word : Words)
    if (Word.consume_front("-L"))
      append_values(Command, "-Xlinker", "-rpath=" + absolutePath(Word));
    else if (!Word.starts_with('-') && Word.contains(".so"))
      append_values(
          Command, "-Xlinker",
          ("-rpath=" + sys::path::parent_path(absolutePath(Word))).str());
}

static Error explainFailedLink(const ChildResult &Linker) {
  constexpr size_t MaxShown = 5;
  Finding Problem{.Kind = Code::UnreadableInput,
                  .Message = "cannot link the libraries"};
  for (StringRef Line : split(Linker.Log, '\n'))
    if (StringRef Complaint = Line.split("error: ").second;
        !Complaint.empty() && !Complaint.starts_with("linker command") &&
        Problem.Notes.size() < MaxShown)
      Problem.Notes.push_back({Complaint.str()});
  if (Problem.Notes.empty())
    Problem.Notes.push_back({"the linker " + Linker.describeEnd()});
  if (StringRef(Linker.Log).contains("unable to find library"))
    Problem.Help = "name its folder with `-L`";
  else if (StringRef(Linker.Log).contains("undefined "))
    Problem.Help = "also give what they depend on, as in your own link command";
  return make_error<InputError>(std::move(Problem));
}

static Expected<std::string> runLinker(const Module &Program,
                                       ArrayRef<std::string> Words) {
  std::string Wanted;
  for (const GlobalValue &Symbol : Program.global_values())
    if (NativeLibraries::mayDefine(Symbol))
      Wanted += ("--undefined=" + Symbol.getName() + "\n").str();
  std::array Files = {
      openMemoryFile(
          {IrwhyProcessBegin, size_t(IrwhyProcessEnd - IrwhyProcessBegin)},
          /*IsForProgram=*/true),
      openMemoryFile(Wanted, /*IsForProgram=*/true)};
  // runProgram() has a use for the lowest descriptors.
  for (int &Each : Files)
    close(std::exchange(Each, fcntl(Each, F_DUPFD, 10)));
  scope_exit Close([&] { for_each(Files, close); });

  std::vector<std::string> Command = {
      (IRWHY_TOOLS "/clang++"),
      std::string("--ld-path=" IRWHY_TOOLS "/ld.lld"),
      "-no-pie",
      "-Wl,--gc-sections,--strip-debug,-znow",
      "-Wl,--no-allow-shlib-undefined",
      "-Wl,@" + pathOfDescriptor(Files[1]),
      "-o",
      ProgramOutputPath.str(),
      "-xassembler",
      "-",
      "-xnone",
      pathOfDescriptor(Files[0])};
  // clang would take `@file` for a list of flags.
  for (StringRef Word : Words)
    Command.push_back(Word.starts_with('-') ? Word.str() : absolutePath(Word));
  addSearchPaths(Words, Command);
  append_values(Command, "-l:" IRWHY_LIBFFI, "-lpthread", "-ldl");
  Expected<ChildResult> Linker =
      runProgram({.MemoryBytes = uint64_t(8) << 30, .CpuSeconds = 600}, Command,
                 reserveExports(Program));
  if (!Linker)
    return Linker.takeError();
  if (!Linker->succeeded())
    return explainFailedLink(*Linker);
  return std::move(Linker->Output);
}

static Error readSymbols(const Module &Program, NativeLibraries &Linked) {
  auto File = object::ELF64LEObjectFile::create({Linked.Executable, ""});
  if (!File)
    return File.takeError();
  for (object::ELFSymbolRef Each : File->symbols()) {
    const GlobalValue *Symbol = Program.getNamedValue(cantFail(Each.getName()));
    bool IsHidden = Each.getOther() == ELF::STV_HIDDEN;
    if (!Symbol ||
        (cantFail(Each.getFlags()) & object::SymbolRef::SF_Undefined) ||
        (Each.getBinding() == ELF::STB_LOCAL && !IsHidden) ||
        is_contained({ELF::STT_TLS, ELF::STT_GNU_IFUNC}, Each.getELFType()))
      continue;
    StringRef Name = Symbol->getName();
    uint64_t Address = cantFail(Each.getAddress());
    // Such a one is from Process.cpp, or from the static part of glibc.
    bool IsSystems = (IsHidden || Each.getBinding() == ELF::STB_WEAK) &&
                     !findSystemLibrary(Name).empty();
    if (const auto *Own = dyn_cast<GlobalObject>(Symbol);
        Own && isExported(*Own))
      Linked.Imported[Name] = Address;
    else if (NativeLibraries::mayDefine(*Symbol) && !IsSystems &&
             Name != "atexit")
      Linked.Defined[Name] = Address;
  }
  return Error::success();
}

Expected<std::shared_ptr<const NativeLibraries>>
NativeLibraries::link(const Module &Program, ArrayRef<std::string> Words) {
  for (const Triple &Each :
       {Triple(LLVM_HOST_TRIPLE), Program.getTargetTriple()})
    if (!Each.empty() && (Each.getArch() != Triple::x86_64 || Each.isX32() ||
                          (!Each.isOSLinux() && !Each.isOSUnknown())))
      return badUsage("libraries of machine code run only on x86-64 Linux, and "
                      "not on " +
                          Each.str(),
                      "give irwhy their source or their IR");
  for (const char *Tool : {IRWHY_TOOLS "/clang++", IRWHY_TOOLS "/ld.lld"})
    if (!sys::fs::can_execute(Tool))
      return badUsage("libraries need LLVM 22's clang and lld",
                      "install them (Debian: clang-22 and lld-22)");
  for (StringRef Word : Words)
    if (std::error_code Failure =
            sys::fs::access(Word, sys::fs::AccessMode::Exist);
        Failure && !Word.starts_with('-'))
      return inputError(Code::UnreadableInput,
                        "cannot read " + Word + ": " + Failure.message());

  progress::show("linking the libraries");
  verbose::Question Logged("link " + join(Words, " "));
  auto Linked = std::make_shared<NativeLibraries>();
  if (Error Failure = runLinker(Program, Words).moveInto(Linked->Executable))
    return Failure;
  if (Error Failure = readSymbols(Program, *Linked))
    return Failure;
  return Linked;
}

} // namespace irwhy::exec
