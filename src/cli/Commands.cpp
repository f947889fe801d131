#include "cli/Commands.h"
#include "exec/Examine.h"
#include "support/Progress.h"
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
                    "irwhy takes one file, but was given `" + Files[0] +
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

static Expected<Report> run(const InputFile &Input, Invocation &Asked) {
  exec::RunOptions &Options = Asked.Options.Run;
  if (!Asked.WantsJson)
    Options.Echo = echo;
  progress::show("running");
  exec::Interpreter Program(*Input.Loaded);
  return exec::judgeRun(exec::examine(Program, Options));
}

Expected<Report> answer(Invocation &Asked) {
  OptFlags Flags;
  Flags.Files = Asked.Rest;
  if (Asked.Which == Command::Explain)
    if (Error Failure = parseOptFlags(Asked.Rest).moveInto(Flags))
      return Failure;
  Expected<std::string> Path = chooseFile(Flags.Files);
  if (!Path)
    return Path.takeError();
  Expected<InputFile> Input = loadInput(*Path, Flags.Target);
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
  Run.Arguments = {*Path};
  append_range(Run.Arguments, Asked.ProgramArguments);

  Expected<Report> Result = Asked.Which == Command::Run
                                ? run(*Input, Asked)
                                : explain(*Input, Flags, Asked.Options);
  Run.Input = nullptr;
  if (Result)
    append_range(Result->Findings, Input->Findings);
  return Result;
}

} // namespace irwhy::cli
