#include "support/Shell.h"
#include "support/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy {

/// \p Command, with each placeholder turned into a variable, as one word. So no
/// path is ever read as shell text.
static std::string bindPlaceholder(StringRef Command) {
  std::string Script;
  // The quote that is open, in the command and in each `$(` within it.
  SmallVector<char> Quotes = {0};
  while (!Command.empty()) {
    char &Quote = Quotes.back();
    if (Command.consume_front(FilePlaceholder)) {
      Script += Quote == '\''  ? "'\"${IRWHY_FILE}\"'"
                : Quote == '"' ? "${IRWHY_FILE}"
                               : "\"${IRWHY_FILE}\"";
      continue;
    }
    char Next = Command.front();
    bool Escapes = Next == '\\' && Quote != '\'';
    if (Quote != '\'' && Command.starts_with("$("))
      Quotes.push_back(0);
    else if (!Quote && Next == ')' && Quotes.size() > 1)
      Quotes.pop_back();
    else if (Next == Quote || (!Quote && (Next == '\'' || Next == '"')))
      Quote ^= Next;
    Script += Command.take_front(1 + Escapes);
    Command = Command.substr(1 + Escapes);
  }
  return Script;
}

namespace {

struct Supervised {
  bool HasRun = false;
  bool TimedOut = false;
  int WaitStatus = 0;
};

constexpr off_t TailBytes = 4096;

/// Gives -1 once time is up. Meanwhile it frees all but the tail of \p Log,
/// since a miscompiled program may print without end.
int awaitSignal(const sigset_t &Signals, double Seconds, int Log) {
  constexpr timespec Slice{.tv_sec = 0, .tv_nsec = 20'000'000};
  auto End = JobLimits::Clock::now() + std::chrono::duration<double>(Seconds);
  int Signal = -1;
  while (Signal < 0 && JobLimits::Clock::now() < End) {
    Signal = sigtimedwait(&Signals, nullptr, &Slice);
    if (off_t Size = lseek(Log, 0, SEEK_CUR); Size > TailBytes)
      fallocate(Log, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                Size - TailBytes);
  }
  return Signal;
}

/// Runs the shell in a process group of its own, and ends that group when the
/// shell ends, time is up, or one of \p Signals comes.
void supervise(const std::string &Script, double Seconds,
               const sigset_t &Signals, Supervised &Seen) {
  // Not a pipe, which a process that got away could hold open.
  int Log = memfd_create("log", MFD_CLOEXEC);
  pid_t Shell = fork();
  if (Shell == 0) {
    setpgid(0, 0);
    sigprocmask(SIG_UNBLOCK, &Signals, nullptr);
    dup2(Log, STDOUT_FILENO);
    dup2(Log, STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", Script.c_str(), nullptr);
    exitChild(1);
  }
  if (Shell < 0)
    return;
  setpgid(Shell, Shell);
  int Signal = awaitSignal(Signals, Seconds, Log);
  kill(-Shell, SIGKILL);
  waitpid(Shell, &Seen.WaitStatus, 0);
  Seen.TimedOut = Signal < 0;
  Seen.HasRun = Signal < 0 || Signal == SIGCHLD;

  std::array<char, TailBytes> Tail;
  off_t Size = lseek(Log, 0, SEEK_END);
  ssize_t Read = pread(Log, Tail.data(), Tail.size(),
                       std::max<off_t>(Size - off_t(Tail.size()), 0));
  errs() << StringRef(Tail.data(), std::max<ssize_t>(Read, 0));
}

} // namespace

Expected<ChildResult> runShell(const ShellCommand &What) {
  auto Seen = makeSharedWithChild<Supervised>();
  Expected<ChildResult> Result =
      runInChild({UINT64_MAX, 0}, [&](raw_ostream &Why) {
        sigset_t Signals;
        sigemptyset(&Signals);
        for (int Signal : {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM})
          sigaddset(&Signals, Signal);
        sigprocmask(SIG_BLOCK, &Signals, nullptr);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        // A kill of irwhy's whole group must leave this to clean up.
        setpgid(0, 0);
        alarm(0);

        if (Error Failure = What.SetUp ? What.SetUp() : Error::success())
          Why << toString(std::move(Failure));
        else
          supervise(What.Script, What.Seconds, Signals, *Seen);
        if (What.CleanUp)
          What.CleanUp();
      });
  if (!Result)
    return Result;
  if (!Seen->HasRun)
    return createStringError(Result->Output.empty() ? "it was interrupted"
                                                    : Result->Output);

  using enum ChildResult::Ending;
  bool Exits = WIFEXITED(Seen->WaitStatus);
  Result->How = Seen->TimedOut ? OutOfTime : Exits ? Exited : Crashed;
  Result->Number =
      Exits ? WEXITSTATUS(Seen->WaitStatus) : WTERMSIG(Seen->WaitStatus);
  return Result;
}

Expected<ChildResult> runOnFile(StringRef Command, StringRef FileName,
                                StringRef Contents, double Seconds) {
  std::string Folder;
  auto Write = [&]() -> Error {
    SmallString<128> Path;
    if (std::error_code Failure = sys::fs::createUniqueDirectory("irwhy", Path))
      return errorCodeToError(Failure);
    Folder = Path.str();
    sys::path::append(Path, FileName);
    setenv("IRWHY_FILE", Path.c_str(), /*replace=*/1);
    return writeFile(Path, Contents);
  };
  auto Remove = [&] {
    if (!Folder.empty())
      std::ignore = sys::fs::remove_directories(Folder);
  };
  Expected<ChildResult> Result =
      runShell({bindPlaceholder(Command), Seconds, Write, Remove});
  if (!Result)
    return createStringError("cannot run the command on a temporary file: " +
                             toString(Result.takeError()));
  return Result;
}

} // namespace irwhy
