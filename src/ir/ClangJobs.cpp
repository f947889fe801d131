#include "ir/ClangJobs.h"
#include "ir/Compile.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace irwhy {
namespace {

class Pattern {
public:
  explicit Pattern(const Twine &Start) : Whole(("^-(" + Start + ")").str()) {}
  bool operator()(StringRef Flag) const { return Whole.match(Flag); }

private:
  Regex Whole;
};

/// The flags of cc1, by how they start.
struct KnownFlags {
  /// These take the next word, and at most read the file that it names.
  Pattern KeptWithValue{
      "(triple|target-(cpu|feature|abi)|tune-cpu|[DUIx]|include|imacros|"
      "i(system|quote|dirafter|sysroot)|(c|cxx)-isystem|resource-dir|"
      "internal-(externc-)?isystem|mrelocation-model|pic-level|mfloat-abi|"
      "mfpmath|mthread-model|stack-protector|function-alignment)$"};
  Pattern Kept{
      "O[0-3szg]?$|Ofast$|[DUI].|-?std=|pthread$|pic-is-pie$|undef$|"
      "relaxed-aliasing$|no-[a-z-]*(tbaa|noundef-analysis)$|"
      "static-define$|inline-asm=|nostd|nobuiltininc$|exception-model=|"
      "complex-range=|disable-(O0-optnone|lifetime-markers|red-zone)$"};
  /// Those about the language or the machine, unless they may name a file.
  Pattern Option{"[fm][a-zA-Z0-9_+-]+(=[a-zA-Z0-9_+,.-]*)?$"};
  Pattern MayUseFile{"[^=]*(file|dir|path|module|fix|link|llvm|plugin|dump|"
                     "trace|save|migrat|out|report|stat|list|map|index|lto|"
                     "embed|offload|coverage|record)"};
  /// These change only what is printed, the debug info or the object file.
  Pattern Harmless{
      "[oESWRwvg]?$|[WRg]|M[A-Z]|emit-|disable-(free|llvm-verifier)|clear-ast|"
      "discard-value|main-file-name|debug|dwarf|split-dwarf|dependency-file|"
      "sys-header-deps|dumpdir|pedantic|record-command|serialize-diag|"
      "target-(sdk|linker)-version|-?dependent-lib|mrelax|massembler|"
      "stack-protector-buffer|f(no-)?(syntax-only|debug-|coverage-(compilation|"
      "prefix)|error-limit|message-length|diagnostics-|color-|macro-prefix|"
      "file-reproducible|time-|lto|split-lto|implicit-modules|dwarf|"
      "register-global-dtors|compatibility-qualified|visibility-inlines-hidden-"
      "static)"};
  /// These add code or passes of their own.
  Pattern Refused{"f(sanitize=|profile-(instrument|sample|use)|veclib|"
                  "merge-functions|split-cold-code|enable-matrix|thinlto-index|"
                  "memory-profile|cuda-is-device|openmp-is-target)|load$|"
                  "include-pch$"};
};

} // namespace

static std::vector<std::string> splitCommand(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return {Words.begin(), Words.end()};
}

/// What opt does by default at \p Level, and this job does not.
static std::vector<std::string> passesTurnedOff(ArrayRef<std::string> Job,
                                                StringRef Level) {
  std::vector<std::string> Flags;
  bool Vectorizes = is_contained({"-O2", "-O3", "-Os"}, Level);
  if (Vectorizes && !is_contained(Job, "-vectorize-loops"))
    Flags.emplace_back("-vectorize-loops=false");
  if (Vectorizes && !is_contained(Job, "-vectorize-slp"))
    Flags.emplace_back("-vectorize-slp=false");
  if (is_contained(Job, "-fno-unroll-loops"))
    Flags.emplace_back("-disable-loop-unrolling");
  if (is_contained(Job, "-floop-interchange"))
    Flags.emplace_back("-enable-loopinterchange");
  return Flags;
}

/// \p Job is what follows `-cc1`. Its source is relative to \p Folder.
static Error addJob(ArrayRef<std::string> Job, StringRef Folder,
                    ClangJobs &Into) {
  static const KnownFlags Is;
  CompileCommand Source{"", Folder.str(), {"-cc1"}};
  std::string Level = "-O0";
  Into.LLVMOptions.clear();
  bool MayBeValue = false;
  for (ArrayRef Words = Job; !Words.empty();) {
    const std::string &Word = Words.consume_front();
    // The driver puts the source last, but a person may not.
    if (!Word.starts_with('-')) {
      if (Words.empty() ? Source.File.empty() || isSourceFile(Word)
                        : isSourceFile(Word) && !MayBeValue)
        Source.File = Word;
      MayBeValue = false;
      continue;
    }
    MayBeValue = Word == "-main-file-name";
    if (Word == "-mllvm" && !Words.empty()) {
      const std::string &Option = Words.consume_front();
      // The driver adds these, and they change no code.
      if (!Option.starts_with("-crash-diagnostics-dir") &&
          !Option.starts_with("-x86-asm-syntax"))
        Into.LLVMOptions.push_back(Option);
    } else if (Is.KeptWithValue(Word) && !Words.empty()) {
      append_values(Source.Flags, Word, Words.consume_front());
    } else if (Word.starts_with("-fpass-plugin=")) {
      Into.LLVMOptions.push_back("-load-" + Word.substr(2));
    } else if (Is.Refused(Word)) {
      return badUsage("irwhy cannot compile as clang does with `" + Word + "`",
                      "leave out that flag, or the one that it comes from");
    } else if (Is.Harmless(Word) || Word.starts_with("-vectorize-")) {
      Into.UsesLTO |= Word.starts_with("-flto=");
    } else if (Is.Kept(Word) || (Is.Option(Word) && !Is.MayUseFile(Word))) {
      Source.Flags.push_back(Word);
      if (Word.starts_with("-O"))
        Level = optLevelOf(Word);
    } else if (!is_contained(Into.Ignored, Word)) {
      Into.Ignored.push_back(Word);
    }
  }
  if (!isSourceFile(Source.File))
    return badUsage("the command compiles " +
                    (Source.File.empty() ? "no file"
                                         : Source.File + ", which is not C or "
                                                         "C++"));
  Source.File = nearbyPath(absolutePath(Source.File, Folder));
  Into.Sources.push_back(std::move(Source));
  Into.OptFlags = {Level};
  append_range(Into.OptFlags, passesTurnedOff(Job, Level));
  return Error::success();
}

Expected<ClangJobs> askDriver(ArrayRef<std::string> Words, StringRef In) {
  std::string Folder = In.empty() ? "" : absolutePath(In);
  StringRef Program = sys::path::filename(Words.consume_front());
  ClangJobs Jobs;
  if (!Words.empty() && Words.front() == "-cc1") {
    if (Error Failure = addJob(Words.drop_front(), Folder, Jobs))
      return Failure;
    return Jobs;
  }
  // The driver takes its mode and its target from its own name.
  std::vector<std::string> Command = {"-###"};
  if (Program.contains("++"))
    Command.emplace_back("--driver-mode=g++");
  else if (Program.contains("clang-cl"))
    Command.emplace_back("--driver-mode=cl");
  if (StringRef Target = Program.split("-clang").first;
      Triple(Target).getArch())
    Command.push_back("--target=" + Target.str());
  // That would split each job into several.
  copy_if(Words, std::back_inserter(Command), [](StringRef Word) {
    return !Word.ltrim('-').starts_with("save-temps");
  });
  Expected<ChildResult> Driver = runClang(Command, Folder);
  if (!Driver)
    return Driver.takeError();
  if (!Driver->succeeded())
    return clangError("clang does not take this command", *Driver);
  for (StringRef Line : split(Driver->Log, '\n'))
    if (std::vector<std::string> Job = splitCommand(Line);
        Job.size() > 2 && Job[1] == "-cc1")
      if (Error Failure = addJob(ArrayRef(Job).drop_front(2), Folder, Jobs))
        return Failure;
  if (Jobs.Sources.empty())
    return badUsage("this command of clang compiles no C or C++ file",
                    "paste the one that compiles, or use `irwhy bisect` for a "
                    "whole build");
  return Jobs;
}

/// LLVM's own options can load plugins, run programs and write files too.
static bool isOnlyASetting(StringRef Option) {
  static const Regex Setting("^-[-a-zA-Z0-9]+=(-?[0-9]+|true|false)$"),
      Acts("load|plugin|exec|file|dir|path|output|log|dump|print|dot|view|"
           "export|write|save|^-+o=");
  return Setting.match(Option) && !Acts.match(Option);
}

Expected<ClangJobs> readCrashScript(StringRef Path) {
  Expected<SavedFile> Script = readSavedFile(Path);
  if (!Script)
    return Script.takeError();
  ClangJobs Jobs;
  for (StringRef Line : split(Script->Contents, '\n'))
    if (std::vector<std::string> Job = splitCommand(Line);
        !Line.ltrim().starts_with("#") && Job.size() > 2 && Job[1] == "-cc1" &&
        Jobs.Sources.empty())
      if (Error Failure =
              addJob(ArrayRef(Job).drop_front(2),
                     absolutePath(sys::path::parent_path(Path)), Jobs))
        return Failure;
  if (Jobs.Sources.empty())
    return inputError(Code::UnreadableInput,
                      Path + " is not a crash reproducer: it has no `clang "
                             "-cc1` command",
                      "irwhy runs no script; paste the clang command itself");
  for (std::string &Flag : std::exchange(Jobs.LLVMOptions, {})) {
    // With no value of its own, an option may take the next word for one.
    std::string Closed = StringRef(Flag).contains('=') ? Flag : Flag + "=true";
    if (isOnlyASetting(Closed))
      Jobs.LLVMOptions.push_back(std::move(Closed));
    else
      Jobs.Untrusted.push_back(std::move(Flag));
  }
  return Jobs;
}

} // namespace irwhy
