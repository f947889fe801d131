#include "cli/Inputs.h"
#include "cli/CompilerFlags.h"
#include "cli/Usage.h"
#include "exec/kernel/HostFiles.h"
#include "exec/native/NativeLibraries.h"
#include "ir/Compile.h"
#include "ir/Print.h"
#include "support/Demangle.h"
#include "support/Files.h"
#include "support/Log.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace irwhy::cli {

static Expected<std::string> chooseFile(ArrayRef<std::string> Files) {
  if (Files.size() == 1)
    return Files.front();
  if (Files.empty())
    return badUsage("no file was given",
                    "write `irwhy prog.ll -O1`, or see `irwhy --help`");
  if (Files.front() != "-" && !sys::fs::exists(Files.front()))
    return badUsage("`" + Files.front() + "` is neither a command nor a file",
                    "see `irwhy --help`");
  return badUsage("irwhy takes one file of IR, but was given `" + Files[0] +
                      "` and `" + Files[1] + "`",
                  "the program's own arguments go after `--`");
}

/// Each flag for clang must reach some file among \p Paths.
static Error checkCompilerFlags(ArrayRef<std::string> Paths,
                                const Invocation &Args) {
  auto Sources = make_filter_range(Paths, isSourceFile);
  StringRef First = !Args.CompilerFlags.empty()
                        ? StringRef(Args.CompilerFlags.front())
                    : !Args.Database.empty() ? "--compile-commands"
                    : Args.DatabaseEntry     ? "--compile-entry"
                                             : "";
  if (Sources.empty() && !First.empty())
    return badUsage("`" + First +
                    "` is for clang, but no C or C++ file was given");
  for (StringRef Flag : Args.CompilerFlags)
    if (none_of(Sources,
                [&](StringRef Path) { return suitsLanguage(Flag, Path); }))
      return badUsage("`" + Flag +
                      "` does not apply to the language of any of these files");
  return Error::success();
}

static Error applyDatabase(std::vector<project::ProjectFile> &Files,
                           const Invocation &Args) {
  for (project::ProjectFile &File : Files)
    for (const CompileCommand &Pasted : Args.ClangSources)
      if (sys::fs::equivalent(Pasted.File, File.Command.File))
        File.Command = Pasted;
  if (!Args.Database.empty())
    if (Error Failure = project::applyDatabase(Files, Args.Database))
      return Failure;
  auto IsFromChosen = [&](const project::ProjectFile &File) {
    return File.Database == databaseAt(Args.Database);
  };
  if (!Args.Database.empty() && none_of(Files, IsFromChosen))
    return badUsage("no file takes its flags from " +
                    databaseAt(Args.Database));
  auto IsChosenEntry = [&](const project::ProjectFile &File) {
    return File.Entry || (!File.Database.empty() && Args.DatabaseEntry == 1);
  };
  if (Args.DatabaseEntry && none_of(Files, IsChosenEntry))
    return badUsage("no file has an entry " + Twine(Args.DatabaseEntry) +
                    " in a compile_commands.json");
  for (const project::ProjectFile &File : Files)
    if (File.Entry && Args.DatabaseEntry &&
        none_of(Files, [&](const project::ProjectFile &Other) {
          return Other.Key == File.Key && Other.Entry == Args.DatabaseEntry;
        }))
      return badUsage(File.Command.File + " has no entry " +
                      Twine(Args.DatabaseEntry));
  erase_if(Files, [&](const project::ProjectFile &File) {
    return File.Entry && Args.DatabaseEntry && File.Entry != Args.DatabaseEntry;
  });
  return Error::success();
}

Expected<project::ProjectFiles> listFiles(ArrayRef<std::string> Paths,
                                          const Invocation &Args,
                                          StringRef Skipped) {
  Expected<project::ProjectFiles> Found = project::listMembers(Paths, Skipped);
  if (!Found)
    return Found;
  auto Names = map_to_vector(Found->All, [](const project::ProjectFile &Each) {
    return Each.Command.File;
  });
  if (Error Failure = checkCompilerFlags(Names, Args))
    return Failure;
  if (Error Failure = applyDatabase(Found->All, Args))
    return Failure;
  return Found;
}

std::function<Expected<InputFile>(StringRef, StringRef)>
parserFor(const OptFlags &Flags, Reader Read, Empty IfEmpty) {
  return [&Flags, Read, IfEmpty](StringRef Contents, StringRef Name) {
    return Flags.Opt ? Flags.Opt->load(Contents, Name, Flags.Others)
                     : Read(Contents, Name, Flags.Target, IfEmpty);
  };
}

static Expected<InputFile> loadIR(StringRef Path, const OptFlags &Flags,
                                  Reader Read, Empty IfEmpty) {
  verbose::Question Logged("load " + Path);
  return loadInput(Path, parserFor(Flags, Read, IfEmpty));
}

static Expected<InputFile> loadSources(ArrayRef<CompileCommand> Files,
                                       const OptFlags &Flags,
                                       const Invocation &Args, Empty IfEmpty) {
  if (Flags.Opt)
    return badUsage("`--opt` takes IR, since the clang here may write what "
                    "that opt cannot read",
                    "compile with that release's `clang -O2 -Xclang "
                    "-disable-llvm-passes -S -emit-llvm`");
  // With no level, use -O2, so that clang emits its usual attributes and TBAA.
  StringRef Level = StringRef(Flags.Passes).split("<O").second.take_front(1);
  std::vector<std::string> ForClang = {Level.empty() ? "-O2"
                                                     : "-O" + Level.str()};
  if (!Flags.Target.Triple.empty())
    ForClang.push_back("--target=" + Flags.Target.Triple);
  RustOptions Rust = Args.Rust;
  if (!Level.empty())
    Rust.Level = Level;
  // In a project, each language takes only its own standard.
  copy_if(Args.CompilerFlags, std::back_inserter(ForClang),
          [&](StringRef Flag) {
            return IfEmpty == Empty::Refused ||
                   suitsLanguage(Flag, Files.front().File);
          });
  verbose::Question Logged(
      "compile " +
      join(map_range(Files, std::mem_fn(&CompileCommand::File)), " ") +
      " with " + join(ForClang, " "));
  return compileInput(Files, ForClang, Rust, Flags.Target, IfEmpty);
}

Expected<InputFile> load(ArrayRef<std::string> Files, const OptFlags &Flags,
                         const Invocation &Args) {
  if (count_if(Files, isRustFile) > 1)
    return badUsage("a program has one Rust crate, but several were given",
                    "name the root of the crate, or the Cargo.toml");
  if (any_of(Files, isRustFile)) {
    if (Error Failure = checkCompilerFlags(Files, Args))
      return Failure;
  } else if (Files.size() > 1 && all_of(Files, [](StringRef Path) {
               return exec::isLibraryFile(Path);
             })) {
    std::vector<InputFile> Objects;
    for (StringRef Path : Files)
      if (Error Failure = loadIR(Path, Flags, loadContents, Empty::Allowed)
                              .moveInto(Objects.emplace_back()))
        return Failure;
    return linkInputs(std::move(Objects));
  } else if (none_of(Files, isSourceFile)) {
    Expected<std::string> Path = chooseFile(Files);
    if (!Path)
      return Path.takeError();
    if (project::listsFiles(*Path))
      return badUsage(*Path + " holds several files, and only `check`, "
                              "`explain` and `fields` accept that",
                      "name one file; `--compile-commands` gives it the flags "
                      "of its build");
    if (Error Failure = checkCompilerFlags(Flags.Files, Args))
      return Failure;
    return loadIR(*Path, Flags, loadContents, Empty::Refused);
  }
  std::vector<project::ProjectFile> Named;
  for (const std::string &Path : Files)
    Named.push_back({.Command = {Path}, .Key = Path, .IsNamed = true});
  if (Error Failure = applyDatabase(Named, Args))
    return Failure;
  for (const project::ProjectFile &File : Named)
    if (File.Entry && !Args.DatabaseEntry)
      return badUsage(File.Database + " compiles " + File.Command.File +
                          " in several ways",
                      "choose one with `--compile-entry N`, from 1");
  return loadSources(
      map_to_vector(Named, std::mem_fn(&project::ProjectFile::Command)), Flags,
      Args, Empty::Refused);
}

Expected<InputFile> loadFile(const project::ProjectFile &File,
                             const OptFlags &Flags, const Invocation &Args,
                             Reader Read) {
  Empty IfEmpty = File.IsNamed ? Empty::Refused : Empty::Allowed;
  return isSourceFile(File.Command.File) || isRustFile(File.Command.File)
             ? loadSources(File.Command, Flags, Args, IfEmpty)
             : loadIR(File.Command.File, Flags, Read, IfEmpty);
}

/// Lets the program read what `--file` names.
static Error giveNamedFiles(Invocation &Args) {
  exec::RunOptions &Run = Args.Options.Run;
  Run.Files = std::make_shared<exec::HostFiles>();
  for (const std::string &Path : Args.NamedFiles) {
    sys::fs::file_status Status;
    std::error_code Failure = sys::fs::status(Path, Status);
    if (!Failure && access(Path.c_str(), R_OK) != 0)
      Failure = errnoAsErrorCode();
    if (Failure)
      return inputError(Code::UnreadableInput,
                        "cannot read " + Path + ": " + Failure.message());
    if (!sys::fs::is_directory(Status) &&
        (!sys::fs::is_regular_file(Status) ||
         Status.getSize() > Run.Limit.MemoryBytes))
      return badUsage("`--file` takes a folder, or a regular file no larger "
                      "than `--max-memory`, which " +
                      Path + " is not");
    Run.Files->give(Path);
  }
  return Error::success();
}

/// Reports show demangled names, but `--function` takes the name in the IR.
static std::string suggestFunction(const Module &M, StringRef Typed) {
  StringRef Base = Typed.split('(').first;
  auto IsDemangled = [&](StringRef Name) {
    return demangledName(Name) == Typed;
  };
  auto HasBaseName = [&](StringRef Name) {
    return ("::" + demangledBaseName(Name)).ends_with("::" + Base.str());
  };
  auto IsMisspelt = [&](StringRef Name) {
    return Name.edit_distance(Typed, true, 2) <= 2;
  };
  const function_ref<bool(StringRef)> BestFirst[] = {IsDemangled, HasBaseName,
                                                     IsMisspelt};
  for (function_ref<bool(StringRef)> Matches : BestFirst)
    for (const Function &F : M)
      if (!F.isDeclaration() && Matches(F.getName()))
        return "did you mean `" + functionName(F) + "`?";
  return "";
}

Error checkNames(const InputFile &Input, const Invocation &Args) {
  const LoadedModule &IR = *Input.Loaded;
  for (const std::string &Name : Args.Options.Functions) {
    if (Name == "*" || any_of(IR.module(), [&](const Function &F) {
          return !F.isDeclaration() && functionName(F) == Name;
        }))
      continue;
    return badUsage(IR.name() + " defines no function @" + Name,
                    suggestFunction(IR.module(), Name));
  }
  return Error::success();
}

/// The flags that it returns only say how to read the files.
static Expected<OptFlags> prepareForLlc(Invocation &Args) {
  OptFlags Reading;
  Expected<codegen::LlcFlags> Flags =
      codegen::LlcFlags::parse(Args.Rest, Reading.Files);
  if (!Flags)
    return Flags.takeError();
  Expected<codegen::Llc> Program = codegen::Llc::find(Args.LlcPath);
  if (!Program)
    return Program.takeError();
  if (!Program->isOwn() &&
      (any_of(Reading.Files, isSourceFile) || !Args.RustFile.empty()))
    return badUsage("`--llc` takes IR, since the clang here may write what "
                    "that llc cannot read",
                    "compile with that release's `clang -S -emit-llvm`");
  Reading.Target.Triple = Flags->valueOf("mtriple");
  if (std::string Level = Flags->valueOf("O"); !Level.empty())
    Reading.Passes = "default<O" + Level + ">";
  // Edits that an old release can read are made with its opt.
  if (!Program->isOwn() && Args.takes(Group::Reduce))
    Reading.Opt =
        expectedToOptional(
            ExternalOpt::find(toolBeside("opt", "llc", Program->name())))
            .value_or(nullptr);
  Args.Options.Semantics.Release = Program->version().Release;
  Args.Options.OnlyCodeGen = {std::move(*Program), std::move(*Flags)};
  if (Error Failure = giveNamedFiles(Args))
    return Failure;
  return Reading;
}

Expected<OptFlags> prepareOptions(Invocation &Args) {
  // Each takes a bisection, and few would read more.
  constexpr unsigned MaxFaults = 10;
  if (!Args.takes(Group::Reduce | Group::Fuzz))
    Args.Options.MaxFaults = MaxFaults;
  if (Args.runsOnlyLlc())
    return prepareForLlc(Args);
  Expected<OptFlags> Flags = readFlags(Args);
  if (!Flags)
    return Flags;
  // A pasted command may read standard input.
  if (Args.HasPastedOpt && Flags->Files.empty()) {
    Flags->Files = {"-"};
    Args.Rest.emplace_back("-");
    Args.Phrases.insert(Args.Phrases.begin(), {"-"});
  }
  // Only now are the libraries known.
  if (Error Failure = checkCombination(Args))
    return Failure;
  if (Flags->Files.empty() && !Args.Libraries.empty())
    return badUsage("only machine code was given, and no program to check",
                    "also name the program's IR or source");
  if (!Flags->Printing.empty() && !Args.takes(Group::AfterPasses))
    return badUsage("`" + Flags->Printing.front() +
                        "` only makes opt print, and this command does not "
                        "show that",
                    "give it to `irwhy explain`");
  if (Flags->Opt)
    Args.Options.Semantics.Release = Flags->Opt->release();
  Args.Options.Semantics.VectorizesEveryLoop = Flags->reordersReductions();
  if (Error Failure = giveNamedFiles(Args))
    return Failure;
  return Flags;
}

Expected<InputFile> loadProgram(const OptFlags &Flags, const Invocation &Args) {
  Expected<InputFile> Input = load(Flags.Files, Flags, Args);
  if (!Input)
    return Input;
  if (Error Failure = checkNames(*Input, Args))
    return Failure;
  if (const Function *Main = Input->Loaded->module().getFunction("main");
      (!Main || Main->isDeclaration()) &&
      Args.takes(Group::Passes | Group::CodeGen) &&
      !is_contained(Args.Given, "entry"))
    if (Error Failure = checkNothingIsForProgram(
            Args, Input->Loaded->name() + " has no @main to run"))
      return Failure;
  return Input;
}

Expected<InputFile> loadValid(const OptFlags &Flags, const Invocation &Args) {
  Expected<InputFile> Input = load(Flags.Files, Flags, Args);
  if (!Input)
    return Input;
  if (!Input->isValid())
    return make_error<InputError>(Input->Findings.front());
  if (Error Failure = checkNames(*Input, Args))
    return Failure;
  return Input;
}

} // namespace irwhy::cli
