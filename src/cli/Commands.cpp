#include "cli/Commands.h"
#include "exec/Interpreter.h"
#include "ir/Compile.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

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

/// \p IsEchoed is whether the user sees the program's own prompts.
static std::string readStandardInput(bool IsEchoed) {
  constexpr size_t ChunkBytes = 65536;
  progress::hide();
  outs().flush();
  if (!IsEchoed && sys::Process::StandardInIsUserInput())
    errs() << "the program reads its input (Ctrl-D ends it): ";
  std::string Bytes(ChunkBytes, '\0');
  Bytes.resize(
      expectedToOptional(sys::fs::readNativeFile(sys::fs::getStdinHandle(),
                                                 {Bytes.data(), Bytes.size()}))
          .value_or(0));
  return Bytes;
}

static void echo(exec::Stream To, StringRef Bytes) {
  static const bool OutIsShown = sys::Process::StandardOutIsDisplayed();
  if (To == exec::Stream::Out && !OutIsShown) {
    outs() << Bytes;
    return;
  }
  // The status line would draw over a line that the program has not ended.
  progress::hide();
  outs().flush();
  (To == exec::Stream::Out ? outs() : errs()) << Bytes;
  if (Bytes.ends_with("\n"))
    progress::show("running");
}

static Expected<InputFile> load(const OptFlags &Flags,
                                const Invocation &Asked) {
  if (none_of(Flags.Files, isSourceFile)) {
    Expected<std::string> Path = chooseFile(Flags.Files);
    if (!Path)
      return Path.takeError();
    if (!Asked.CompilerFlags.empty())
      return inputError(Code::BadUsage,
                        "`" + Asked.CompilerFlags.front() +
                            "` is for clang, but no C or C++ file was given");
    return loadInput(*Path, Flags.Target);
  }

  // Where no level is named, clang is to make the promises that it usually
  // does.
  StringRef Level = StringRef(Flags.Passes).split("<O").second.take_front(1);
  std::vector<std::string> ForClang = {Level.empty() ? "-O2"
                                                     : "-O" + Level.str()};
  if (!Flags.Target.Triple.empty())
    ForClang.push_back("--target=" + Flags.Target.Triple);
  append_range(ForClang, Asked.CompilerFlags);
  return compileInput(Flags.Files, ForClang, Flags.Target);
}

static Error readNamedFiles(Invocation &Asked) {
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

/// The user of C++ source has never seen its mangled names.
static void demangleNames(Report &Result) {
  auto Demangle = [](std::string &Text) {
    for (size_t At = 0; (At = Text.find("@_Z", At)) != std::string::npos;
         ++At) {
      StringRef Name = StringRef(Text).substr(At + 1).take_while(
          [](char C) { return isAlnum(C) || C == '_'; });
      Text.replace(At, Name.size() + 1, demangle(Name));
    }
  };
  for (Finding &Problem : Result.Findings) {
    Demangle(Problem.Message);
    for (Note &Each : Problem.Notes)
      Demangle(Each.Message);
  }
  for_each(Result.Summary, Demangle);
}

/// Tells how to go on past the first finding, where there is a way.
static void offerToSkip(Report &Result) {
  if (Result.Answer == Verdict::InputBug &&
      is_contained(optionalChecks(), Result.Findings.front().Kind) &&
      Result.Findings.front().Kind != Code::UninitializedLoad)
    Result.Summary.push_back("to look past it, add `--no-check=" +
                             nameOf(Result.Findings.front().Kind).str() + "`.");
}

Expected<Report> answer(Invocation &Asked) {
  OptFlags Flags;
  Flags.Files = Asked.Rest;
  if (Asked.Which == Command::Explain)
    if (Error Failure = parseOptFlags(Asked.Rest).moveInto(Flags))
      return Failure;
  if (Error Failure = readNamedFiles(Asked))
    return Failure;
  Expected<InputFile> Input = load(Flags, Asked);
  if (!Input)
    return Input.takeError();
  if (!Input->isValid())
    return Report{
        .Answer = Verdict::InputBug,
        .Findings = Input->Findings,
        .Summary = {"the mistake is in this file, not in LLVM.",
                    "it is not valid IR, so no pass may be run on it."}};

  exec::RunOptions &Run = Asked.Options.Run;
  if (Run.Entry != "main")
    if (std::optional<Finding> Problem =
            exec::checkEntry(*Input->Loaded, Run.Entry))
      return inputError(Code::BadUsage, Problem->Message, Problem->Help);
  exec::InputTape Stdin([&] { return readStandardInput(bool(Run.Echo)); });
  Run.Input = &Stdin;
  Run.Arguments = {Input->Loaded->name().str()};
  if (Asked.Which == Command::Run && !Asked.WantsJson)
    Run.Echo = echo;
  append_range(Run.Arguments, Asked.ProgramArguments);

  Expected<Report> Result = Asked.Which == Command::Run
                                ? runInput(*Input, Asked.Options)
                                : explain(*Input, Flags, Asked.Options);
  Run.Input = nullptr;
  if (Result) {
    append_range(Result->Findings, Input->Findings);
    offerToSkip(*Result);
    if (Input->Loaded->isFromSource())
      demangleNames(*Result);
  }
  return Result;
}

} // namespace irwhy::cli
