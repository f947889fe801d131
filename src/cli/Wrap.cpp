// `irwhy wrap`. It checks first, and then becomes the real program. So whoever
// called it sees just that program's output and exit status.

#include "cli/Commands.h"
#include "cli/RunLines.h"
#include "pipeline/OptProgram.h"
#include "support/Background.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace irwhy::cli {

/// Takes the input out of \p Words, or else gives `-`. Nothing if the program
/// will read none.
static std::optional<std::string> takeInput(std::vector<std::string> &Words) {
  for (StringRef Word : Words)
    if (StringRef Name = optionIn(Word); Name.starts_with("help") ||
                                         Name == "h" || Name == "version" ||
                                         Name == "print-passes")
      return std::nullopt;
  for (auto At = Words.begin(); At != Words.end(); ++At) {
    if (takesNextWord(*At) && At + 1 != Words.end()) {
      ++At;
    } else if (optionIn(*At).empty()) {
      std::string Input = std::move(*At);
      Words.erase(At);
      return Input;
    }
  }
  return "-";
}

/// A path to what is on standard input, which stays there to be read.
static Expected<std::string> nameStandardInput(StringRef Log, bool &IsCopy) {
  SmallString<128> Path;
  if (!sys::fs::real_path(pathOfDescriptor(STDIN_FILENO), Path) &&
      sys::fs::is_regular_file(Path))
    return Path.str().str();
  ErrorOr<std::unique_ptr<MemoryBuffer>> Piped = readWholeInput("-");
  if (!Piped)
    return createFileError("<stdin>", Piped.getError());
  dup2(openMemoryFile((*Piped)->getBuffer()), STDIN_FILENO);
  IsCopy = true;
  return writeNewFile((Log + ".inputs").str(), "stdin", (*Piped)->getBuffer());
}

static CheckedRunLine checkWithin(double Seconds, const ToolCommand &Command,
                                  StringRef File, const Invocation &Args) {
  auto Child =
      BackgroundChild::start({UINT64_MAX, 0}, [&](raw_ostream &Output) {
        // lit runs as many tests as there are cores.
        setCores(1);
        sendVerdictOf(Command, File, Args, Output);
      });
  if (!Child)
    return {.Message = toString(Child.takeError())};
  if (!(*Child)->endsWithin(std::chrono::milliseconds(int64_t(Seconds * 1000))))
    return {.Message = "the check took longer than `--max-time`"};
  return receiveVerdict((*Child)->wait());
}

static Error checkAndLog(Invocation &Args) {
  const std::string &Program = Args.Wrapped.front();
  ToolCommand Command{.IsLlc = sys::path::filename(Program).starts_with("llc"),
                      .Flags = {Args.Wrapped.begin() + 1, Args.Wrapped.end()},
                      .ReadsTest = true};
  std::optional<std::string> File = takeInput(Command.Flags);
  if (!File)
    return Error::success();
  std::error_code Failure;
  raw_fd_ostream Log(Args.Log, Failure, sys::fs::OF_Append);
  if (Failure)
    return createFileError(Args.Log, Failure);
  bool IsCopy = false;
  if (*File == "-")
    if (Error Unread = nameStandardInput(Args.Log, IsCopy).moveInto(*File))
      return Unread;

  std::vector<std::string> Again = {Args.Program,
                                    Command.IsLlc ? "codegen" : "explain",
                                    absolutePath(*File), "--function=*"};
  StringRef Tool = Command.IsLlc ? "llc" : "opt";
  if (!isOwnTool(Tool, Program)) {
    (Command.IsLlc ? Args.LlcPath : Args.OptPath) = Program;
    Again.push_back(("--" + Tool + "=" + Program).str());
  }
  append_range(Again, Command.Flags);
  constexpr double UsualSeconds = 60;
  verbose::Question Logged("check " + *File);
  CheckedRunLine Checked =
      checkWithin(Args.MaxSeconds > 0 ? Args.MaxSeconds : UsualSeconds, Command,
                  *File, Args);
  if (IsCopy && Checked.Answer == Verdict::Ok)
    std::ignore = sys::fs::remove(*File);

  // With one write, the lines of tests that run side by side stay whole.
  Log.SetUnbuffered();
  Log << (nameOf(Checked.Answer) + "\t" + printable(absolutePath(*File)) +
          "\t" + printable(Checked.Message) + "\t" +
          printable(shellCommand(Again)) + "\n")
             .str();
  Failure = Log.error();
  Log.clear_error();
  return Failure ? createFileError(Args.Log, Failure) : Error::success();
}

Expected<Answer> wrapCommand(Invocation &Args) {
  if (Args.Log.empty() || Args.Wrapped.empty())
    return badUsage(
        "`wrap` needs `--log`, and then the program to run",
        "as in `llvm-lit -Dopt=\"irwhy wrap --log=$PWD/verdicts opt\" test/`");
  ErrorOr<std::string> Path = sys::findProgramByName(Args.Wrapped.front());
  if (!Path || !sys::fs::can_execute(*Path))
    return badUsage("`" + Args.Wrapped.front() +
                    "` is not an executable program");
  progress::hide();
  if (Error Failure = checkAndLog(Args))
    return Failure;
  SmallVector<char *> Words;
  for (std::string &Each : Args.Wrapped)
    Words.push_back(Each.data());
  Words.push_back(nullptr);
  execv(Path->c_str(), Words.data());
  return createFileError(*Path, errnoAsErrorCode());
}

} // namespace irwhy::cli
