#include "ir/Compile.h"
#include "support/Child.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy {

static constexpr ChildLimits CompilerLimits{
    .MemoryBytes = uint64_t(8) << 30, .CpuSeconds = 600, .LogBytes = 1 << 24};

bool isSourceFile(StringRef Path) {
  return is_contained(
      {".c", ".i", ".C", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii"},
      sys::path::extension(Path));
}

static bool isC(StringRef Path) {
  return Path.ends_with(".c") || Path.ends_with(".i");
}

std::string optLevelOf(StringRef Flag) {
  return StringSwitch<std::string>(Flag)
      .Cases({"-Ofast", "-O4"}, "-O3")
      .Cases({"-Og", "-O"}, "-O1")
      .Default(Flag.str());
}

Expected<ChildResult> runClang(ArrayRef<std::string> Arguments,
                               const std::string &Folder) {
  if (!sys::fs::can_execute(IRWHY_CLANG))
    return badUsage("C and C++ need LLVM 22's clang, which is not installed",
                    "install it (Debian: clang-22), or give irwhy the IR");
  std::vector<std::string> Command = {IRWHY_CLANG};
  append_range(Command, Arguments);
  return runProgram(CompilerLimits, Command, "", Folder);
}

Error clangError(const Twine &Message, const ChildResult &Failed) {
  // That says nothing about the file.
  if (Failed.How == ChildResult::Ending::Killed)
    return inputError(Code::Unsupported,
                      Message + ": it " + Failed.describeEnd(),
                      "if the machine ran out of memory, lower `--jobs`");
  Finding Problem{.Kind = Code::UnreadableInput, .Message = Message.str()};
  for (StringRef Line : split(Failed.Log, '\n'))
    if (Line.contains("error: ") && !Line.contains("too many errors"))
      Problem.Notes.push_back(
          {(Line.starts_with("error: ") ? Line.split(' ').second : Line)
               .str()});
  if (Problem.Notes.empty())
    Problem.Notes.push_back({Failed.succeeded()
                                 ? "it wrote no bitcode"
                                 : "it " + Failed.describeEnd()});
  if (Failed.succeeded())
    Problem.Help = "the program's own arguments go after `--`, and the files "
                   "that it reads are named with `--file`";
  if (StringRef(Failed.Log).contains("file not found"))
    Problem.Help = "name the folder of a header with `-I`";
  return make_error<InputError>(std::move(Problem));
}

static bool isRefused(const std::string &Flag, StringRef Log) {
  StringRef Value = StringRef(Flag).split('=').second;
  return any_of(split(Log, '\n'), [&](StringRef Line) {
    // An error in the source starts with its place.
    return (Line.starts_with("error: ") ||
            Line.starts_with("clang: error: ")) &&
           Flag.starts_with('-') &&
           (Line.contains("'" + Flag + "'") ||
            (Flag.starts_with("-mfpmath=") &&
             Line.ends_with(("'" + Value + "'").str())));
  });
}

bool suitsLanguage(StringRef Flag, StringRef Path) {
  return !Flag.starts_with("-std=") || Flag.contains("++") != isC(Path);
}

Expected<std::string> compileFile(CompileCommand File,
                                  ArrayRef<std::string> Flags,
                                  Optimization Passes) {
  const std::string &Path = File.File;
  if (std::error_code Failure =
          sys::fs::access(Path, sys::fs::AccessMode::Exist))
    return inputError(Code::UnreadableInput,
                      "cannot read " + Path + ": " + Failure.message());
  if (!File.Folder.empty() && !sys::fs::is_directory(File.Folder))
    return inputError(Code::UnreadableInput, "cannot compile " + Path + " in " +
                                                 File.Folder +
                                                 ": there is no such folder");
  progress::show("compiling " + Path);
  // DWARF 5 has the checksums by which source lines are shown.
  bool IsJob = !File.Flags.empty() && File.Flags.front() == "-cc1";
  std::vector<std::string> Command = {"-gdwarf-5",
                                      "-fno-discard-value-names",
                                      "-fno-crash-diagnostics",
                                      "-ferror-limit=5",
                                      "-emit-llvm",
                                      "-c"};
  if (IsJob)
    Command = {"-cc1",
               "-dwarf-version=5",
               "-debug-info-kind=constructor",
               "-debugger-tuning=gdb",
               "-ferror-limit",
               "5",
               "-emit-llvm-bc"};
  Command.emplace_back("-fno-caret-diagnostics");
  // Warnings are not shown, and `-w` would also hide those that are errors.
  if (none_of(Flags,
              [](StringRef Flag) { return Flag.starts_with("-Werror"); }))
    Command.emplace_back("-w");
  append_range(Command, drop_begin(File.Flags, IsJob));
  append_range(Command, Flags);
  if (Passes == Optimization::None)
    Command.emplace_back(IsJob ? "-disable-llvm-passes"
                               : "-Xclang=-disable-llvm-passes");
  // clang would take `@file` for a list of flags.
  append_values(Command, "-o", ProgramOutputPath.str(),
                !File.Folder.empty() ? absolutePath(Path)
                : Path.starts_with('@') || Path.starts_with('-') ? "./" + Path
                                                                 : Path);
  Expected<ChildResult> Clang = runClang(Command, File.Folder);
  if (!Clang)
    return Clang.takeError();
  if (Clang->succeeded() &&
      identify_magic(Clang->Output) == file_magic::bitcode)
    return std::move(Clang->Output);
  if (std::erase_if(File.Flags, [&](const std::string &Flag) {
        return isRefused(Flag, Clang->Log);
      }))
    return compileFile(File, Flags, Passes);
  return clangError("clang cannot compile " + Path, *Clang);
}

static Expected<InputFile> loadSource(const CompileCommand &File,
                                      ArrayRef<std::string> Flags,
                                      const TargetOverrides &Target,
                                      Empty IfEmpty) {
  Expected<std::string> Bitcode = compileFile(File, Flags, Optimization::None);
  if (!Bitcode)
    return Bitcode.takeError();
  Expected<InputFile> Input =
      loadContents(*Bitcode, File.File, Target, IfEmpty);
  if (Input)
    Input->Loaded->setFromSource();
  return Input;
}

/// IR that names no target is for that of the C beside it, as it is for clang.
static Expected<InputFile> loadBeside(const Module &Compiled, StringRef Path,
                                      TargetOverrides Target) {
  return loadInput(Path, [&](StringRef Contents, StringRef Name) {
    Expected<InputFile> Input =
        loadContents(Contents, Name, Target, Empty::Allowed);
    if (!Input || !Input->Loaded->module().getTargetTriple().empty())
      return Input;
    Target.Triple = Compiled.getTargetTriple().str();
    return loadContents(Contents, Name, Target, Empty::Allowed);
  });
}

Expected<InputFile> linkInputs(std::vector<InputFile> Files) {
  progress::show("linking");
  InputFile Whole;
  std::vector<std::unique_ptr<LoadedModule>> Parts;
  SmallVector<std::string> Names;
  for (InputFile &File : Files) {
    if (!File.isValid())
      return std::move(File);
    append_range(Whole.Findings, File.Findings);
    append_range(Whole.Assumed.Variables, File.Assumed.Variables);
    Whole.Assumed.WithoutAttributes.insert_range(
        File.Assumed.WithoutAttributes.keys());
    if (File.LinkedWith)
      Whole.LinkedWith = File.LinkedWith;
    Names.emplace_back(File.Loaded->name());
    Parts.push_back(std::move(File.Loaded));
  }
  if (Error Failure =
          LoadedModule::link(std::move(Parts)).moveInto(Whole.Loaded))
    return make_error<InputError>(
        Finding{.Kind = Code::UnreadableInput,
                .Message = "cannot link " + join(Names, ", "),
                .Notes = {{toString(std::move(Failure))}}});
  Whole.Loaded->setFromSource();
  return Whole;
}

Expected<InputFile> compileInput(ArrayRef<CompileCommand> Files,
                                 ArrayRef<std::string> Flags,
                                 const RustOptions &Rust,
                                 const TargetOverrides &Target, Empty IfEmpty) {
  auto Compile = [&](const CompileCommand &File, ArrayRef<std::string> ForClang,
                     Empty Allowed) {
    return isRustFile(File.File) ? loadRust(File.File, Rust, Target)
                                 : loadSource(File, ForClang, Target, Allowed);
  };
  if (Files.size() == 1)
    return Compile(Files.front(), Flags, IfEmpty);

  bool IsMixed = !all_equal(map_range(
      Files, [](const CompileCommand &Each) { return isC(Each.File); }));
  std::vector<InputFile> Inputs(Files.size());
  const Module *Compiled = nullptr;
  for (auto [File, Input] : zip_equal(Files, Inputs)) {
    if (isIRFile(File.File))
      continue;
    std::vector<std::string> Own;
    copy_if(Flags, std::back_inserter(Own), [&](StringRef Flag) {
      return !IsMixed || suitsLanguage(Flag, File.File);
    });
    if (Error Failure = Compile(File, Own, Empty::Allowed).moveInto(Input))
      return Failure;
    Compiled = &Input.Loaded->module();
  }
  for (auto [File, Input] : zip_equal(Files, Inputs))
    if (isIRFile(File.File))
      if (Error Failure =
              loadBeside(*Compiled, File.File, Target).moveInto(Input))
        return Failure;
  return linkInputs(std::move(Inputs));
}

} // namespace irwhy
