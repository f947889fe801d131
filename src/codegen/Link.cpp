#include "codegen/Link.h"
#include "codegen/Wrappers.h"
#include "finding/Finding.h"
#include "support/Child.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Text.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/Host.h"
#include <unistd.h>

using namespace llvm;
using object::ELF64LEObjectFile;

namespace irwhy::codegen {

static constexpr ChildLimits ToolLimits{.MemoryBytes = uint64_t(8) << 30,
                                        .CpuSeconds = 120};
static constexpr StringLiteral Protocol =
#include "Protocol.h.inc"
    , RunnerSource =
#include "Runner.c.inc"
    ;

static Expected<ELF64LEObjectFile> readELF(StringRef Bytes) {
  return ELF64LEObjectFile::create(MemoryBufferRef(Bytes, ""));
}

static StringRef nameIn(const auto &SymbolOrSection) {
  return expectedToOptional(SymbolOrSection.getName()).value_or("");
}

static bool hasFlag(const object::SymbolRef &Symbol, uint32_t Flag) {
  return expectedToOptional(Symbol.getFlags()).value_or(0) & Flag;
}

/// The symbols that it needs, unless one of them shows that it cannot be run.
static Expected<std::vector<StringRef>>
listUndefined(const ELF64LEObjectFile &Object, unsigned Release) {
  // The kernel would run that file before the entry point has confined it.
  if (any_of(Object.sections(),
             [](const auto &Each) { return nameIn(Each) == ".interp"; }))
    return inputError(Code::Unsupported, "it names a program interpreter");
  std::vector<StringRef> Names;
  for (const object::SymbolRef &Each : Object.symbols()) {
    StringRef Name = nameIn(Each);
    if (Name.empty() || !hasFlag(Each, object::SymbolRef::SF_Undefined))
      continue;
    if (Name.starts_with("llvm."))
      return inputError(Code::Unsupported,
                        formatv("LLVM {0} lacks the intrinsic @{1}, and takes "
                                "it for an external function",
                                Release, Name));
    if (Release < 15 && Object.getArch() == Triple::x86_64 &&
        Name.starts_with("__") && Name.contains("hf"))
      return inputError(Code::Unsupported,
                        formatv("LLVM {0} passes `half` to {1} otherwise than "
                                "today's libgcc takes it",
                                Release, Name));
    Names.push_back(Name);
  }
  return Names;
}

static Expected<ChildResult>
runTool(StringRef Tool, ArrayRef<std::string> Words, StringRef Input) {
  for (auto [Needed, Package] :
       {std::pair("clang", "clang-22"), std::pair("ld.lld", "lld-22")})
    if (!sys::fs::can_execute(Twine(IRWHY_TOOLS "/") + Needed))
      return inputError(
          Code::Unsupported,
          formatv("linking needs LLVM 22's {0}, which is not installed",
                  Needed),
          formatv("install it (Debian: {0})", Package));
  std::vector<std::string> Command = {IRWHY_TOOLS "/" + Tool.str(), "-o",
                                      ProgramOutputPath.str()};
  append_range(Command, Words);
  return runProgram(ToolLimits, Command, Input);
}

Expected<StringRef> Linker::compileHarness(bool HasRunner,
                                           StringRef Object) const {
  std::vector<std::string> Words = {"--target=" + Target.LinuxTriple.str(),
                                    "-xc",
                                    "-std=gnu23",
                                    "-O1",
                                    "-ffreestanding",
                                    "-fno-pic",
                                    "-fno-stack-protector",
                                    "-fno-temp-file",
                                    "-c",
                                    "-"};
  if (Target.Arch == Triple::riscv64) {
    static constexpr StringLiteral ABIs[] = {"lp64", "lp64f", "lp64d", "lp64d"};
    unsigned Flags = cantFail(readELF(Object)).getPlatformFlags();
    Words.push_back("-mabi=" +
                    ABIs[(Flags & ELF::EF_RISCV_FLOAT_ABI) / 2].str());
  }
  // A reduction links thousands of modules.
  static StringMap<std::string> Known;
  std::string &Compiled =
      Known[formatv("{0} {1} {2}", Target.LinuxTriple, Words.back(), HasRunner)
                .str()];
  if (!Compiled.empty())
    return Compiled;
  verbose::Question Logged("compile the harness");
  Expected<ChildResult> Ran = runTool(
      "clang", Words,
      (Target.Harness + (HasRunner ? Protocol + RunnerSource : Twine())).str());
  if (!Ran)
    return Ran.takeError();
  if (!Ran->succeeded())
    return inputError(Code::Unsupported, "clang cannot compile the harness: " +
                                             lastLineOf(Ran->Log));
  return Compiled = std::move(Ran->Output);
}

static Error explainLinkError(const TargetInfo &Target, StringRef Log) {
  StringRef First = Log.split("error: ").second.split('\n').first;
  if (First.consume_front("undefined symbol: "))
    return inputError(Code::Unsupported,
                      "the machine code needs " + First +
                          ", which is not in the C and C++ libraries here");
  if (Log.contains("different floating-point ABI"))
    return inputError(Code::Unsupported,
                      "the machine code needs the C library, which has another "
                      "floating-point ABI",
                      "add `-target-abi=lp64d -mattr=+m,+a,+f,+d,+c`");
  if (!First.starts_with("cannot open") && !First.starts_with("unable to find"))
    return inputError(Code::Unsupported, "lld cannot link it: " + First);
  std::string Suffix = Triple(sys::getProcessTriple()).getArch() == Target.Arch
                           ? ""
                           : "-" + Target.DebianArch.str() + "-cross";
  return inputError(Code::Unsupported,
                    "the machine code needs the static C and C++ libraries "
                    "for " +
                        Target.LinuxTriple + ", which are not installed",
                    "install them (Debian: libstdc++-12-dev" + Suffix + ")");
}

static Expected<Executable> describeExecutable(std::string Bytes) {
  Executable Result{std::move(Bytes)};
  Expected<ELF64LEObjectFile> File = readELF(Result.Bytes);
  if (!File)
    return File.takeError();
  for (const object::ELFSymbolRef &Each : File->symbols())
    if (Each.getELFType() != ELF::STT_TLS &&
        Each.getELFType() != ELF::STT_GNU_IFUNC &&
        Each.getELFType() != ELF::STT_FILE)
      Result.Addresses[nameIn(Each)] =
          expectedToOptional(Each.getAddress()).value_or(0);
  for (const auto &Each : cantFail(File->getELFFile().program_headers())) {
    if (Each.p_type == ELF::PT_LOAD && (Each.p_flags & ELF::PF_W)) {
      Result.DataBegin = alignDown(uint64_t(Each.p_vaddr), 8);
      Result.DataEnd = Each.p_vaddr + Each.p_memsz;
    }
  }
  return Result;
}

Expected<Executable> Linker::link(ArrayRef<StringRef> Objects,
                                  ArrayRef<std::string> Libraries) {
  verbose::Question Logged("link it");
  std::vector<std::string> Words = {"--entry=irwhy_start",
                                    "--no-dependent-libraries", "--threads=1",
                                    "-znorelro", "--strip-debug"};
  // Only clang knows where the libraries are, but it takes as long as lld.
  if (!Libraries.empty())
    Words = {"--target=" + Target.LinuxTriple.str(),
             "--ld-path=" IRWHY_TOOLS "/ld.lld", "-Wl," + join(Words, ",")};
  Words.emplace_back("-static");
  SmallVector<int> Files;
  scope_exit Close([&] { for_each(Files, close); });
  for (StringRef Each : Objects)
    Words.push_back(pathOfDescriptor(
        Files.emplace_back(openMemoryFile(Each, /*IsForProgram=*/true))));
  append_range(Words, Libraries);
  Expected<ChildResult> Ran =
      runTool(Libraries.empty() ? "ld.lld" : "clang", Words, "");
  if (!Ran)
    return Ran.takeError();
  if (!Ran->succeeded())
    return explainLinkError(Target, Ran->Log);
  return describeExecutable(std::move(Ran->Output));
}

static std::vector<std::string> librariesFor(ArrayRef<StringRef> Needed) {
  std::vector<std::string> Libraries = {"-lm", "-latomic"};
  if (any_of(Needed, [](StringRef Name) {
        return Name.starts_with("_Z") || Name.starts_with("__cxa") ||
               Name.starts_with("__gxx");
      }))
    Libraries.emplace_back("-lstdc++");
  return Libraries;
}

Expected<Executable> Linker::linkProgram(StringRef Object) {
  Expected<ELF64LEObjectFile> File = readELF(Object);
  if (!File)
    return File.takeError();
  Expected<std::vector<StringRef>> Needed = listUndefined(*File, Release);
  if (!Needed)
    return Needed.takeError();
  StringRef EntryPoint;
  if (Error Failure =
          compileHarness(/*HasRunner=*/false, Object).moveInto(EntryPoint))
    return Failure;
  return link({Object, EntryPoint}, librariesFor(*Needed));
}

/// The C function that does the same as one of C++'s allocator, if any.
static StringRef allocatorFor(StringRef Symbol) {
  if (is_contained(
          {"_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t"},
          Symbol))
    return "malloc";
  return Symbol.starts_with("_Zdl") || Symbol.starts_with("_Zda") ? "free" : "";
}

Expected<Executable> Linker::linkWithRunner(StringRef Object,
                                            StringRef Wrappers,
                                            const Module &Src) {
  Expected<ELF64LEObjectFile> File = readELF(Object);
  if (!File)
    return File.takeError();
  Expected<std::vector<StringRef>> Needed = listUndefined(*File, Release);
  if (!Needed)
    return Needed.takeError();

  objcopy::ConfigManager Edits;
  BumpPtrAllocator Arena;
  StringSaver Kept(Arena);
  StringMap<StringRef> &Renamed = Edits.Common.SymbolsToRename;
  for (const GlobalValue &Each : Src.global_values()) {
    std::string Symbol = symbolOf(Each);
    if (!isFromLibc(Each))
      Renamed[Symbol] = Kept.save(TestedPrefix + Symbol);
    else if (StringRef Other = allocatorFor(Symbol); !Other.empty())
      Renamed[Symbol] = Other;
  }
  Renamed.erase("");
  for (StringRef Pattern : {"*.init_array*", "*.ctors*"})
    cantFail(Edits.Common.ToRemove.addMatcher(
        objcopy::NameOrPattern::create(Pattern, objcopy::MatchStyle::Wildcard,
                                       [](Error Failure) { return Failure; })));
  std::string Edited;
  raw_string_ostream OS(Edited);
  if (Error Failure = objcopy::executeObjcopyOnBinary(Edits, *File, OS))
    return Failure;

  StringRef Runner;
  if (Error Failure =
          compileHarness(/*HasRunner=*/true, Object).moveInto(Runner))
    return Failure;

  erase_if(*Needed, [&](StringRef Name) {
    return Renamed.contains(Name) || Name == "malloc" || Name == "free" ||
           Name == "_GLOBAL_OFFSET_TABLE_";
  });
  // The wrappers may turn out to need it, as for `half`.
  if (Needed->empty() &&
      none_of(Src.globals(), std::mem_fn(&GlobalValue::isThreadLocal)))
    if (std::optional<Executable> Alone =
            expectedToOptional(link({Edited, Wrappers, Runner}, {})))
      return std::move(*Alone);
  return link({Edited, Wrappers, Runner}, librariesFor(*Needed));
}

} // namespace irwhy::codegen
