#include "cli/CompilerFlags.h"
#include "exec/native/NativeLibraries.h"
#include "ir/Compile.h"
#include "ir/Embedded.h"
#include "project/ProjectFiles.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace irwhy::cli {
namespace {

/// A pass that clang's `-fNAME` and `-fno-NAME` turn on and off.
struct PassSwitch {
  StringLiteral Name;
  /// GCC's name, which clang takes too.
  StringLiteral Alias;
  /// The flags that do the same in opt. Empty for what it does anyway.
  StringLiteral On, Off;
  /// No flag of opt's turns it on below -O2 or at -Oz.
  bool NeedsLevel = false;
};

constexpr PassSwitch PassSwitches[] = {
    {"vectorize", "tree-vectorize", "", "-vectorize-loops=false", true},
    {"slp-vectorize", "tree-slp-vectorize", "", "-vectorize-slp=false", true},
    {"unroll-loops", "", "", "-disable-loop-unrolling"},
    {"loop-interchange", "", "-enable-loopinterchange", ""},
    {"experimental-loop-fusion", "", "-enable-loopfusion", ""}};

struct RefusedFlag {
  StringLiteral Prefix;
  StringLiteral Help = "leave it out";
};

/// Each acts on clang's own passes or on its linker. Some are for `-Xclang`.
constexpr RefusedFlag RefusedFlags[] = {
    {"-mllvm", "write LLVM's option by itself, as for opt"},
    {"-fpass-plugin", "write `-load-pass-plugin`, as for opt"},
    {"-fveclib", "write `-vector-library=`, as for opt"},
    {"-fmerge-functions", "write `-enable-merge-functions`, as for opt"},
    {"-fsplit-cold-code", "write `-hot-cold-split`, as for opt"},
    {"-fenable-matrix", "give irwhy the IR, and `-enable-matrix`"},
    {"-fsanitize", "leave it out; irwhy looks for undefined behaviour itself"},
    {"-fprofile"},
    {"-fcs-profile"},
    {"-fauto-profile"},
    {"-fmemory-profile"},
    {"-fpseudo-probe"},
    {"-fcoverage"},
    {"-ftest-coverage"},
    {"-coverage"},
    {"--coverage"},
    {"-ffat-lto-objects"},
    {"-funified-lto"},
    {"-fthinlto-index"},
    {"-fwhole-program-vtables"},
    {"-fvirtual-function-elimination"},
    {"-fdebug-pass"},
    {"-fsave-optimization-record"},
    {"-foptimization-record"},
    {"-ftime-report"},
    {"-Rpass"},
    {"-vectorize-"},
    {"-Wl,"},
    {"-Xlinker"},
    {"-Wa,"},
    {"-Xassembler"}};

} // namespace

bool isOnlyForCompiler(StringRef Word) {
  return is_contained({"-I", "-D", "-U"}, Word.take_front(2)) ||
         Word.starts_with("-std=");
}

bool mayBeForCompiler(StringRef Word) {
  // A bare `-f` is opt's.
  return Word == "-g" || Word == "-w" || Word == "-pthread" ||
         (Word.size() > 2 &&
          is_contained({"-f", "-m", "-W", "-g"}, Word.take_front(2)));
}

bool mayBeForLinker(StringRef Word) {
  // So start the names of many passes, also in other releases.
  return Word.size() > 2 &&
         (Word.starts_with("-L") ||
          (Word.starts_with("-l") && !Word.contains('=') &&
           !Word.starts_with("-loop") && !Word.starts_with("-lower") &&
           !Word.starts_with("-load")));
}

static void moveLibraries(Invocation &Args) {
  // With no other file, the bitcode in the objects is the program.
  bool HasProgram = any_of(Args.Rest, [](StringRef Word) {
    return Word == "-" || (!Word.starts_with('-') &&
                           !exec::isLibraryFile(Word) && sys::fs::exists(Word));
  });
  std::vector<std::string> Rest;
  for (auto [Index, Each] : enumerate(Args.Rest)) {
    StringRef Word = Each,
              Before = Index ? StringRef(Args.Rest[Index - 1]) : "";
    bool IsLibrary = Word.starts_with('-')
                         ? mayBeForLinker(Word) && (!Args.runsPasses() ||
                                                    !isOptFlag(Word, Args.Rest))
                         : exec::isLibraryFile(Word) &&
                               !is_contained({"load", "load-pass-plugin", "o"},
                                             Before.ltrim('-')) &&
                               (HasProgram || !holdsBitcode(Word));
    if (!IsLibrary)
      Rest.push_back(Each);
    else if (!Word.consume_front("-l") || !exec::isModelledLibrary(Word))
      Args.Libraries.push_back(Each);
  }
  Args.Rest = std::move(Rest);
}

static bool isAboutLTO(StringRef Word) {
  return Word == "-flto" || Word == "-fno-lto" || Word.starts_with("-flto=");
}

/// opt's `-mcpu` does not override the CPU that clang gives each function, so
/// clang must have it. On x86 clang calls it `-march`.
static void renameCPUFlag(std::string &Flag, const OptFlags &Flags) {
  StringRef Stated = Flags.Target.Triple;
  if (Flag.starts_with("-mcpu=") &&
      Triple(Stated.empty() ? LLVM_DEFAULT_TARGET_TRIPLE : Stated).isX86())
    Flag.replace(0, StringRef("-mcpu").size(), "-march");
}

/// They go before those of `--cflag`, which therefore win.
static void moveCompilerFlags(Invocation &Args) {
  bool MayCompile =
      Args.OptPath.empty() && any_of(Args.Rest, [](StringRef Word) {
        return !Word.starts_with('-') &&
               (isSourceFile(Word) || project::listsFiles(Word));
      });
  std::vector<std::string> ForClang, Rest;
  for (ArrayRef Words = Args.Rest; !Words.empty();) {
    std::string Word = Words.consume_front();
    // In a folder, `-mcpu` may be meant for files of IR.
    bool IsCPU = StringRef(Word).split('=').first == "-mcpu" &&
                 any_of(Args.Rest, isSourceFile) && MayCompile;
    if (IsCPU && Word == "-mcpu" && !Words.empty())
      Word += "=" + Words.consume_front();
    bool IsForClang =
        IsCPU || isAboutLTO(Word) ||
        (mayBeForCompiler(Word) &&
         (!Args.runsPasses() || (MayCompile && !isOptFlag(Word, Args.Rest))));
    (IsForClang ? ForClang : Rest).push_back(Word);
  }
  Args.Rest = std::move(Rest);
  Args.CompilerFlags.insert(Args.CompilerFlags.begin(), ForClang.begin(),
                            ForClang.end());
}

/// Whether the last of them turns it on.
static Expected<bool> takeLTOFlags(Invocation &Args) {
  bool IsOn = false;
  for (StringRef Flag : make_filter_range(Args.CompilerFlags, isAboutLTO)) {
    if (!Args.takes(Group::LinkTime))
      return badUsage("this command has no use for `" + Flag + "`",
                      "leave it out");
    if (Flag.contains('=') &&
        !is_contained({"thin", "full", "auto", "jobserver"},
                      Flag.split('=').second))
      return badUsage("`-flto` takes thin or full, not `" +
                      Flag.split('=').second + "`");
    IsOn = Flag != "-fno-lto";
  }
  erase_if(Args.CompilerFlags, isAboutLTO);
  return IsOn;
}

static Error checkNoneRefused(ArrayRef<std::string> CompilerFlags) {
  for (StringRef Flag : CompilerFlags) {
    StringRef Bare = Flag;
    Bare.consume_front("-Xclang=");
    for (const RefusedFlag &Refused : RefusedFlags)
      if (Bare.starts_with(Refused.Prefix))
        return badUsage("`" + Flag +
                            "` is for a later stage of clang, but here clang "
                            "only writes the IR",
                        Refused.Help);
  }
  return Error::success();
}

/// The last flag that turns \p Pass on or off, if any does.
static StringRef lastFlagFor(const PassSwitch &Pass,
                             ArrayRef<std::string> CompilerFlags) {
  for (StringRef Flag : reverse(CompilerFlags))
    if (StringRef Name = Flag;
        (Name.consume_front("-fno-") || Name.consume_front("-f")) &&
        !Name.empty() && (Name == Pass.Name || Name == Pass.Alias))
      return Flag;
  return "";
}

/// Refuses what asks for passes that \p Passes, the pipeline, does not run.
static Error checkAgainstPipeline(const Invocation &Args, StringRef Passes) {
  StringRef Level = Passes.split("<O").second.take_front(1);
  for (const PassSwitch &Pass : PassSwitches) {
    StringRef Flag = lastFlagFor(Pass, Args.CompilerFlags);
    if (Flag.empty() || Flag.starts_with("-fno-"))
      continue;
    if (!Args.runsPasses())
      return badUsage("`" + Flag +
                          "` turns a pass on, and this command runs none",
                      "`irwhy explain` does");
    if (Level.empty() || Level == "0" ||
        (Pass.NeedsLevel && (Level == "1" || Level == "z")))
      return badUsage("`" + Flag + "` cannot add its pass to `" + Passes + "`",
                      "write `-O2`, or name the pass in `-passes=`");
  }
  return Error::success();
}

/// By itself, `--cflag=-O3` would leave the pipeline at -O2.
static Error checkLevel(const Invocation &Args) {
  if (!Args.runsPasses() || any_of(Args.Rest, namesPipeline))
    return Error::success();
  for (StringRef Flag : Args.CompilerFlags)
    if (Flag.starts_with("-O") && Flag != "-O2" && Flag != "-O0")
      return badUsage("`--cflag=" + Flag + "` does not choose the passes",
                      "name the pipeline too, as with `-O3`");
  return Error::success();
}

/// Puts opt's words for those of \p CompilerFlags first in \p Words.
static void addPassSwitches(ArrayRef<std::string> CompilerFlags,
                            std::vector<std::string> &Words) {
  for (const PassSwitch &Pass : PassSwitches)
    if (StringRef Flag = lastFlagFor(Pass, CompilerFlags); !Flag.empty())
      if (StringRef ForOpt = Flag.starts_with("-fno-") ? Pass.Off : Pass.On;
          !ForOpt.empty())
        Words.insert(Words.begin(), ForOpt.str());
}

Expected<OptFlags> pipelineOfClang(ArrayRef<std::string> CompilerFlags) {
  std::vector<std::string> Words = {optLevelOf(CompilerFlags.front())};
  for (StringRef Flag : CompilerFlags)
    if (Flag.consume_front("-fpass-plugin="))
      Words.push_back(("-load-pass-plugin=" + Flag).str());
  // Some are for the code generator, or for another release.
  for (auto [Flag, Value] : zip(CompilerFlags, drop_begin(CompilerFlags)))
    if (Flag == "-mllvm" && isOptFlag(Value, Words))
      Words.push_back(Value);
  addPassSwitches(CompilerFlags, Words);
  return parseOptFlags(Words, "");
}

Expected<OptFlags> readFlags(Invocation &Args) {
  if (Args.takes(Group::Program))
    moveLibraries(Args);
  moveCompilerFlags(Args);
  OptFlags Flags;
  Flags.Files = Args.Rest;
  // There clang runs its own passes.
  if (Args.Fields.CountsOptimized)
    return Flags;
  Expected<bool> WantsLTO = takeLTOFlags(Args);
  if (!WantsLTO)
    return WantsLTO.takeError();
  if (Error Failure = checkNoneRefused(Args.CompilerFlags))
    return Failure;
  if (Error Failure = checkLevel(Args))
    return Failure;

  std::vector<std::string> Words = Args.Rest;
  if (Args.runsPasses())
    addPassSwitches(Args.CompilerFlags, Words);
  if (!Args.OptPath.empty() || Args.runsPasses())
    if (Error Failure = parseOptFlags(Words, Args.OptPath).moveInto(Flags))
      return Failure;
  if (Error Failure = checkAgainstPipeline(Args, Flags.Passes))
    return Failure;
  for (std::string &Flag : Args.CompilerFlags)
    renameCPUFlag(Flag, Flags);
  Flags.LinkTimeOptimization = *WantsLTO;
  return Flags;
}

} // namespace irwhy::cli
