#include "cli/Inputs.h"
#include "ir/Compile.h"
#include "ir/Print.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::cli {

static Expected<std::string> chooseFile(ArrayRef<std::string> Files) {
  // A pasted command starts with opt's own name, and may read standard input.
  StringRef Program = Files.empty() ? "" : sys::path::filename(Files.front());
  if (Program == "opt" ||
      (Program.starts_with("opt-") && !Program.contains('.'))) {
    Files = Files.drop_front();
    if (Files.empty())
      return "-";
  }
  if (Files.size() == 1)
    return Files.front();
  if (Files.empty())
    return inputError(Code::BadUsage, "no file was given",
                      "write `irwhy prog.ll -O1`, or see `irwhy --help`");
  if (Files.front() != "-" && !sys::fs::exists(Files.front()))
    return inputError(Code::BadUsage,
                      "`" + Files.front() + "` is no command and no file",
                      "see `irwhy --help`");
  return inputError(Code::BadUsage,
                    "irwhy takes one file of IR, but was given `" + Files[0] +
                        "` and `" + Files[1] + "`",
                    "the program's own arguments go after `--`");
}

Expected<InputFile> load(ArrayRef<std::string> Files, const OptFlags &Flags,
                         const Invocation &Asked, Reader Read) {
  if (none_of(Files, isSourceFile)) {
    Expected<std::string> Path = chooseFile(Files);
    if (!Path)
      return Path.takeError();
    if (!Asked.CompilerFlags.empty())
      return inputError(Code::BadUsage,
                        "`" + Asked.CompilerFlags.front() +
                            "` is for clang, but no C or C++ file was given");
    return loadInput(*Path, [&](StringRef Contents, StringRef Name) {
      return Flags.Opt ? Flags.Opt->load(Contents, Name, Flags.Others)
                       : Read(Contents, Name, Flags.Target);
    });
  }

  if (Flags.Opt)
    return inputError(Code::BadUsage,
                      "`--opt` takes IR, since the clang here may write what "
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
  append_range(ForClang, Asked.CompilerFlags);
  return compileInput(Files, ForClang, Flags.Target);
}

Error readNamedFiles(Invocation &Asked) {
  exec::RunOptions &Run = Asked.Options.Run;
  auto Files = std::make_shared<exec::FileSet>();
  for (const std::string &Path : Asked.NamedFiles) {
    sys::fs::file_status Status;
    if (!sys::fs::status(Path, Status) &&
        (!sys::fs::is_regular_file(Status) ||
         Status.getSize() > Run.Limit.MemoryBytes))
      return inputError(
          Code::BadUsage,
          "`--file` takes a regular file within `--max-memory`, which " + Path +
              " is not");
    ErrorOr<std::unique_ptr<MemoryBuffer>> Read = MemoryBuffer::getFile(Path);
    if (!Read)
      return inputError(Code::UnreadableInput, "cannot read " + Path + ": " +
                                                   Read.getError().message());
    (*Files)[exec::normalPath(Path)] = (*Read)->getBuffer();
  }
  Run.Files = std::move(Files);
  return Error::success();
}

static bool isSameFile(StringRef A, StringRef B) {
  return sys::fs::equivalent(A, B) ||
         exec::normalPath(A) == exec::normalPath(B);
}

Error checkDestination(StringRef Option, StringRef Path,
                       ArrayRef<std::string> Taken) {
  if (Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return inputError(Code::BadUsage, "`" + Option +
                                          "` takes a regular file, which " +
                                          Path + " is not");
  if (Path.ends_with(".bc"))
    return inputError(Code::BadUsage,
                      "`" + Option + "` writes text, and not bitcode",
                      "name a .ll file");
  for (const std::string &Other : Taken)
    if (!Other.empty() && isSameFile(Path, Other))
      return inputError(Code::BadUsage,
                        "`" + Option + "` would overwrite " + Other,
                        "name another file");
  return Error::success();
}

Error checkNames(const LoadedModule &IR, const Invocation &Asked) {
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
    return inputError(Code::BadUsage,
                      IR.name() + " defines no function @" + Name, Help);
  }
  for (const std::string &Path : Asked.Rest)
    if (sys::fs::equivalent(Path, Asked.Options.TestFile))
      return inputError(Code::BadUsage,
                        "`--emit-test` would overwrite the input " + Path);
  return Error::success();
}

} // namespace irwhy::cli
