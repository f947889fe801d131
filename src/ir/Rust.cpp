#include "ir/Rust.h"
#include "ir/Compile.h"
#include "ir/Libraries.h"
#include "support/Child.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace irwhy {

/// Cargo only waits for others, and the command to link is in the log.
static constexpr ChildLimits RustLimits{
    .MemoryBytes = uint64_t(32) << 30, .CpuSeconds = 0, .LogBytes = 16 << 20};

/// It fails, so Cargo never takes the crate to be up to date, and always has
/// the command printed.
static constexpr StringLiteral NoLinker = "false";

bool isCargoManifest(StringRef Path) {
  return sys::path::filename(Path) == "Cargo.toml";
}

bool isRustFile(StringRef Path) {
  return Path.ends_with(".rs") || isCargoManifest(Path);
}

bool isFromRustc(const Module &M) {
  const NamedMDNode *Producers = M.getNamedMetadata("llvm.ident");
  return Producers && any_of(Producers->operands(), [](const MDNode *Each) {
           const auto *Name = dyn_cast_or_null<MDString>(
               Each->getNumOperands() ? Each->getOperand(0).get() : nullptr);
           return Name && Name->getString().starts_with("rustc");
         });
}

/// \p Variable names another, as it does for Cargo.
static Expected<std::string> findRustTool(StringRef Name, StringRef Variable) {
  std::string Wanted = sys::Process::GetEnv(Variable).value_or(Name.str());
  if (ErrorOr<std::string> Found = sys::findProgramByName(Wanted);
      Found && sys::fs::can_execute(*Found))
    return *Found;
  return badUsage("Rust needs `" + Wanted + "`, which is not installed",
                  "install it, or set " + Variable + " to its path");
}

/// LLVM reads the bitcode of older releases, but not of newer ones.
static Error checkRustcRelease(const std::string &Rustc,
                               const std::string &Folder) {
  Expected<ChildResult> Asked =
      runProgram(RustLimits, {Rustc, "-vV"}, "", Folder);
  if (!Asked)
    return Asked.takeError();
  StringRef Log = Asked->Log, Version = Log.split("LLVM version: ").second;
  unsigned Major = 0;
  if (!Asked->succeeded() || Version.consumeInteger(10, Major))
    return badUsage("`" + Rustc + " -vV` names no LLVM version: " +
                    Log.trim().split('\n').first);
  if (Major <= LLVM_VERSION_MAJOR)
    return Error::success();
  return badUsage(Log.split(" (").first.split('\n').first + " uses LLVM " +
                      Twine(Major) + ", and irwhy reads only the IR of LLVM " +
                      Twine(LLVM_VERSION_MAJOR) + " and older",
                  "choose an older Rust, as with `RUSTUP_TOOLCHAIN=1.95.0`, or "
                  "set RUSTC to its path");
}

std::vector<std::string> flagsForIR(const RustOptions &Options) {
  return {"-Copt-level=" + Options.Level, "-Cdebuginfo=2",
          "-Cno-prepopulate-passes", "-Ccodegen-units=1", "-Clto=no",
          // The objects are then bitcode, and stay.
          "-Clinker-plugin-lto", "-Csave-temps", "-Clinker=" + NoLinker.str(),
          "--print=link-args"};
}

static std::vector<std::string> rustcCommand(const std::string &Rustc,
                                             StringRef Path, StringRef Folder,
                                             const RustOptions &Options) {
  std::vector<std::string> Command = {Rustc};
  append_range(Command, flagsForIR(Options));
  append_range(Command, Options.Flags);
  if (none_of(Options.Flags,
              [](StringRef Flag) { return Flag.starts_with("--cap-lints"); }))
    Command.emplace_back("--cap-lints=allow");
  // rustc would take `@file` for a list of flags.
  append_values(Command, "--error-format=short", "--out-dir=" + Folder.str(),
                ("--emit=link,llvm-bc=" + Folder + "/crate.bc").str(),
                (Path.starts_with('@') ? "./" : "") + Path.str());
  return Command;
}

static std::vector<std::string> cargoCommand(const std::string &Cargo,
                                             const RustOptions &Options) {
  // Tests are built in the profile `bench`, which inherits from `release`.
  bool IsTest = is_contained(Options.Flags, "--tests");
  std::vector<std::string> Command = {
      Cargo, "rustc", "--quiet", "--color=never", "--message-format=short",
      "--target-dir=target/irwhy", IsTest ? "--profile=bench" : "--release",
      // The dependencies are then compiled to bitcode.
      "--config=profile.release.lto='fat'", "--config=profile.release.debug=2"};
  copy_if(Options.Flags, std::back_inserter(Command),
          [](StringRef Flag) { return Flag != "--tests"; });
  Command.emplace_back("--");
  append_range(Command, flagsForIR(Options));
  return Command;
}

/// The objects and the rlibs in the last command to link that \p Log has.
static std::vector<std::string> filesToLink(StringRef Log) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  for (StringRef Line : split(Log, '\n')) {
    // rustc repeats a shortened one in its error.
    if (Line.contains(("\"" + NoLinker + "\" ").str()) &&
        !Line.contains("note: ")) {
      Words.clear();
      cl::TokenizeGNUCommandLine(Line, Saver, Words);
    }
  }
  std::vector<std::string> Files;
  for (StringRef Word : Words)
    if (Word.ends_with(".rcgu.o") || Word.ends_with(".rlib"))
      Files.push_back(Word.str());
  return Files;
}

static Error rustError(StringRef Tool, StringRef Path,
                       const ChildResult &Failed) {
  constexpr size_t MaxShown = 5;
  Finding Problem{.Kind = Code::UnreadableInput,
                  .Message = (Tool + " cannot compile " + Path).str()};
  StringRef Log = Failed.Log;
  for (StringRef Line : split(Log, '\n'))
    if ((Line.starts_with("error") || Line.contains(": error")) &&
        !Line.contains("previous error") && Problem.Notes.size() < MaxShown)
      Problem.Notes.push_back(
          {(Line.starts_with("error: ") ? Line.split(' ').second : Line)
               .str()});
  if (Problem.Notes.empty())
    Problem.Notes.push_back({Failed.succeeded()
                                 ? "it made no program"
                                 : "it " + Failed.describeEnd()});
  if (!isCargoManifest(Path))
    Problem.Help =
        Log.contains("E0601")
            ? "for a library, add `--crate-type=lib` or `--test`"
            : "give irwhy the flags that rustc needs, such as `--edition=2021` "
              "and `--extern`, or else the Cargo.toml";
  else if (Failed.succeeded() || Log.contains("only be passed to one target"))
    Problem.Help = "choose what to run: `--bin NAME`, `--example NAME`, "
                   "`--test NAME`, or `--lib` for the library's own tests";
  return make_error<InputError>(std::move(Problem));
}

static Expected<std::unique_ptr<MemoryBuffer>> readProduct(const Twine &Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Read = MemoryBuffer::getFile(
      Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (Read)
    return std::move(*Read);
  return inputError(Code::UnreadableInput,
                    "cannot read " + Path + ": " + Read.getError().message());
}

static Error addRustLibrary(Libraries &All, StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> File = readProduct(Path);
  if (!File)
    return File.takeError();
  Expected<unsigned> Without = All.add(std::move(*File));
  if (!Without)
    return inputError(Code::UnreadableInput, "cannot read " + Path + ": " +
                                                 toString(Without.takeError()));
  // That one has only what the code generator calls.
  if (*Without == 0 || Path.contains("libcompiler_builtins-"))
    return Error::success();
  return inputError(Code::UnreadableInput, Path + " has no bitcode",
                    "build it with `-C embed-bitcode=yes`, which Cargo turns "
                    "off; or give irwhy the Cargo.toml");
}

/// The crate's own object is the first of \p Files.
static Expected<InputFile> loadCrate(ArrayRef<std::string> Files,
                                     StringRef Name,
                                     const TargetOverrides &Target) {
  auto Linked = std::make_shared<Libraries>();
  for (StringRef Each : drop_begin(Files))
    if (Error Failure = addRustLibrary(*Linked, Each))
      return Failure;

  Expected<std::unique_ptr<MemoryBuffer>> Crate = readProduct(Files.front());
  if (!Crate)
    return Crate.takeError();
  Expected<InputFile> Input = loadContents((*Crate)->getBuffer(), Name, Target);
  if (Input) {
    Input->Loaded->setFromSource();
    Input->LinkedWith = std::move(Linked);
  }
  return Input;
}

Expected<InputFile> loadRust(StringRef Path, const RustOptions &Options,
                             const TargetOverrides &Target) {
  if (std::error_code Failure =
          sys::fs::access(Path, sys::fs::AccessMode::Exist))
    return inputError(Code::UnreadableInput,
                      "cannot read " + Path + ": " + Failure.message());
  bool UsesCargo = isCargoManifest(Path);
  // Cargo's settings, and rustup's, are found from where it runs.
  std::string Package =
      UsesCargo ? sys::path::parent_path(absolutePath(Path)).str() : "";
  Expected<std::string> Tool = findRustTool("rustc", "RUSTC");
  if (!Tool)
    return Tool.takeError();
  if (Error Failure = checkRustcRelease(*Tool, Package))
    return Failure;
  if (UsesCargo)
    if (Error Failure = findRustTool("cargo", "CARGO").moveInto(*Tool))
      return Failure;

  SmallString<128> Scratch;
  auto Remove = [&] {
    if (!Scratch.empty())
      std::ignore = sys::fs::remove_directories(Scratch);
  };
  stop::Cleanup AtStop(Remove);
  {
    // Until it returns, Scratch may name a folder that is not ours.
    stop::Deferred UntilMade;
    if (std::error_code Failure =
            sys::fs::createUniqueDirectory("irwhy", Scratch))
      return badUsage("cannot make a temporary folder: " + Failure.message());
  }
  scope_exit AtEnd(Remove);
  progress::show("compiling " + Path);
  Expected<ChildResult> Ran =
      runProgram(RustLimits,
                 UsesCargo ? cargoCommand(*Tool, Options)
                           : rustcCommand(*Tool, Path, Scratch, Options),
                 "", Package);
  if (!Ran)
    return Ran.takeError();

  // A library is not linked at all.
  std::vector<std::string> Files = filesToLink(Ran->Log);
  if (Files.empty() && Ran->succeeded() && !UsesCargo)
    Files.push_back((Scratch + "/crate.bc").str());
  if (Files.empty())
    return rustError(UsesCargo ? "cargo" : "rustc", Path, *Ran);
  return loadCrate(Files, Path, Target);
}

/// With one codegen unit, an rlib has one object.
static Expected<InputFile> loadRlib(StringRef Path) {
  Libraries Own;
  if (Error Failure = addRustLibrary(Own, Path))
    return Failure;
  return loadContents(Own.first().getBuffer(), sys::path::filename(Path), {},
                      Empty::Allowed);
}

Expected<InputFile> loadLinkedCrate(StringRef Log, StringRef Name,
                                    ArrayRef<std::string> OwnParts) {
  std::vector<std::string> Files = filesToLink(Log);
  if (Files.empty())
    return rustError("rustc", Name, {.Output = "", .Log = Log.str()});
  erase_if(Files, [&](StringRef Each) { return is_contained(OwnParts, Each); });
  std::vector<InputFile> Parts(1);
  if (Error Failure = loadCrate(Files, Name, {}).moveInto(Parts.front()))
    return Failure;
  for (StringRef Each : OwnParts)
    if (Error Failure = loadRlib(Each).moveInto(Parts.emplace_back()))
      return Failure;
  if (Parts.size() == 1)
    return std::move(Parts.front());
  return linkInputs(std::move(Parts));
}

} // namespace irwhy
