#include "cli/Inputs.h"
#include "ir/Compile.h"
#include "ir/Print.h"
#include "support/Files.h"
#include "support/Log.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::cli {

bool isNameOfOpt(StringRef Word) {
  StringRef Program = sys::path::filename(Word);
  return Program == "opt" ||
         (Program.starts_with("opt-") && !Program.contains('.'));
}

static Expected<std::string> chooseFile(ArrayRef<std::string> Files) {
  // A pasted command may read standard input.
  if (!Files.empty() && isNameOfOpt(Files.front())) {
    Files = Files.drop_front();
    if (Files.empty())
      return "-";
  }
  if (Files.size() == 1)
    return Files.front();
  if (Files.empty())
    return badUsage("no file was given",
                    "write `irwhy prog.ll -O1`, or see `irwhy --help`");
  if (Files.front() != "-" && !sys::fs::exists(Files.front()))
    return badUsage("`" + Files.front() + "` is no command and no file",
                    "see `irwhy --help`");
  return badUsage("irwhy takes one file of IR, but was given `" + Files[0] +
                      "` and `" + Files[1] + "`",
                  "the program's own arguments go after `--`");
}

static Error checkCompilerFlags(bool HasSource, const Invocation &Asked) {
  if (HasSource || Asked.CompilerFlags.empty())
    return Error::success();
  return badUsage("`" + Asked.CompilerFlags.front() +
                  "` is for clang, but no C or C++ file was given");
}

static Error applyDatabase(std::vector<project::Member> &Files,
                           const Invocation &Asked) {
  if (Asked.Database.empty())
    return Error::success();
  if (Error Failure = project::applyDatabase(Files, Asked.Database))
    return Failure;
  for (const project::Member &File : Files)
    if (File.Entry && Asked.DatabaseEntry &&
        none_of(Files, [&](const project::Member &Other) {
          return Other.Key == File.Key && Other.Entry == Asked.DatabaseEntry;
        }))
      return badUsage(File.Command.File + " has no entry " +
                      Twine(Asked.DatabaseEntry));
  erase_if(Files, [&](const project::Member &File) {
    return File.Entry && Asked.DatabaseEntry &&
           File.Entry != Asked.DatabaseEntry;
  });
  return Error::success();
}

Expected<project::Members> listFiles(ArrayRef<std::string> Paths,
                                     const Invocation &Asked,
                                     StringRef Skipped) {
  Expected<project::Members> Found = project::listMembers(Paths, Skipped);
  if (!Found)
    return Found;
  bool HasSource = any_of(Found->All, [](const project::Member &Each) {
    return isSourceFile(Each.Command.File);
  });
  if (Error Failure = checkCompilerFlags(HasSource, Asked))
    return Failure;
  if (Error Failure = applyDatabase(Found->All, Asked))
    return Failure;
  return Found;
}

static Expected<InputFile> loadIR(StringRef Path, const OptFlags &Flags,
                                  Reader Read, Empty IfEmpty) {
  verbose::Question Step("load " + Path);
  return loadInput(Path, [&](StringRef Contents, StringRef Name) {
    return Flags.Opt ? Flags.Opt->load(Contents, Name, Flags.Others)
                     : Read(Contents, Name, Flags.Target, IfEmpty);
  });
}

static Expected<InputFile> loadSources(ArrayRef<CompileCommand> Files,
                                       const OptFlags &Flags,
                                       const Invocation &Asked, Empty IfEmpty) {
  if (Flags.Opt)
    return badUsage("`--opt` takes IR, since the clang here may write what "
                    "that opt cannot read",
                    "compile with that release's `clang -O2 -Xclang "
                    "-disable-llvm-passes -S -emit-llvm`");
  // Where no level is named, clang is to make the promises that it usually
  // does.
  StringRef Level = StringRef(Flags.Passes).split("<O").second.take_front(1);
  std::vector<std::string> ForClang = {Level.empty() ? "-O2"
                                                     : "-O" + Level.str()};
  if (!Flags.Target.Triple.empty())
    ForClang.push_back("--target=" + Flags.Target.Triple);
  // In a project, each language takes only its own standard.
  copy_if(Asked.CompilerFlags, std::back_inserter(ForClang),
          [&](StringRef Flag) {
            return IfEmpty == Empty::Refused ||
                   suitsLanguage(Flag, Files.front().File);
          });
  verbose::Question Step(
      "compile " +
      join(map_range(Files, std::mem_fn(&CompileCommand::File)), " ") +
      " with " + join(ForClang, " "));
  return compileInput(Files, ForClang, Flags.Target, IfEmpty);
}

Expected<InputFile> load(ArrayRef<std::string> Files, const OptFlags &Flags,
                         const Invocation &Asked) {
  if (none_of(Files, isSourceFile)) {
    Expected<std::string> Path = chooseFile(Files);
    if (!Path)
      return Path.takeError();
    if (project::listsFiles(*Path))
      return badUsage(*Path + " stands for many files, which only `check`, "
                              "`explain` and `fields` take",
                      "name one file; `--compile-commands` gives it the flags "
                      "of its build");
    if (Error Failure = checkCompilerFlags(/*HasSource=*/false, Asked))
      return Failure;
    return loadIR(*Path, Flags, loadContents, Empty::Refused);
  }
  std::vector<project::Member> Named;
  for (const std::string &Path : Files)
    Named.push_back({.Command = {Path}, .Key = Path, .IsNamed = true});
  if (Error Failure = applyDatabase(Named, Asked))
    return Failure;
  for (const project::Member &File : Named)
    if (File.Entry && !Asked.DatabaseEntry)
      return badUsage(File.Database + " compiles " + File.Command.File +
                          " in several ways",
                      "choose one with `--compile-entry N`, from 1");
  return loadSources(
      map_to_vector(Named, std::mem_fn(&project::Member::Command)), Flags,
      Asked, Empty::Refused);
}

Expected<InputFile> loadMember(const project::Member &File,
                               const OptFlags &Flags, const Invocation &Asked,
                               Reader Read) {
  Empty IfEmpty = File.IsNamed ? Empty::Refused : Empty::Allowed;
  return isSourceFile(File.Command.File)
             ? loadSources(File.Command, Flags, Asked, IfEmpty)
             : loadIR(File.Command.File, Flags, Read, IfEmpty);
}

Error readNamedFiles(Invocation &Asked) {
  exec::RunOptions &Run = Asked.Options.Run;
  auto Files = std::make_shared<exec::FileSet>();
  for (const std::string &Path : Asked.NamedFiles) {
    sys::fs::file_status Status;
    if (!sys::fs::status(Path, Status) &&
        (!sys::fs::is_regular_file(Status) ||
         Status.getSize() > Run.Limit.MemoryBytes))
      return badUsage(
          "`--file` takes a regular file within `--max-memory`, which " + Path +
          " is not");
    ErrorOr<std::unique_ptr<MemoryBuffer>> Read = MemoryBuffer::getFile(Path);
    if (!Read)
      return inputError(Code::UnreadableInput, "cannot read " + Path + ": " +
                                                   Read.getError().message());
    (*Files)[absolutePath(Path)] = (*Read)->getBuffer();
  }
  Run.Files = std::move(Files);
  return Error::success();
}

static bool isSameFile(StringRef A, StringRef B) {
  return sys::fs::equivalent(A, B) || absolutePath(A) == absolutePath(B);
}

Error checkDestination(StringRef Option, StringRef Path,
                       ArrayRef<std::string> Taken) {
  if (Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return badUsage("`" + Option + "` takes a regular file, which " + Path +
                    " is not");
  if (Option != "--html" && Path.ends_with(".bc"))
    return badUsage("`" + Option + "` writes text, and not bitcode",
                    "name a .ll file");
  for (const std::string &Other : Taken)
    if (!Other.empty() && isSameFile(Path, Other))
      return badUsage("`" + Option + "` would overwrite " + Other,
                      "name another file");
  // Its own name was forgotten, and it has taken the next word.
  if (Option == "--html" &&
      (Path.starts_with('-') || isSourceFile(Path) || isIRFile(Path) ||
       Path.ends_with(".json") || Path.ends_with(".fields")))
    return badUsage("`--html` takes the name of a page, which `" + Path +
                        "` is not",
                    "write `--html why.html`");
  return Error::success();
}

Error checkNames(const InputFile &Input, const Invocation &Asked) {
  const LoadedModule &IR = *Input.Loaded;
  for (const std::string &Name : Asked.Options.Functions) {
    if (Name == "*" || any_of(IR.module(), [&](const Function &F) {
          return !F.isDeclaration() && functionName(F) == Name;
        }))
      continue;
    std::string Help;
    for (const Function &F : IR.module())
      if (Help.empty() && !F.isDeclaration() &&
          (F.getName().edit_distance(Name, true, 2) <= 2 ||
           StringRef(demangle(F.getName())).contains(Name + "(")))
        Help = "did you mean `" + functionName(F) + "`?";
    return badUsage(IR.name() + " defines no function @" + Name, Help);
  }
  for (const std::string &Path : Asked.Rest)
    if (sys::fs::equivalent(Path, Asked.Options.TestFile))
      return badUsage("`--emit-test` would overwrite the input " + Path);
  return Error::success();
}

} // namespace irwhy::cli
