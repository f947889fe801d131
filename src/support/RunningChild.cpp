#include "support/RunningChild.h"
#include "support/Stop.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

using namespace llvm;

namespace irwhy {
namespace {

constexpr int OutOfMemoryStatus = 125;

bool IsChild;

struct LiveChild {
  pid_t Process;
  /// Then it leads a process group, which has whatever it has started.
  bool IsProgram;
};

/// Those that have not been waited for. A signal handler reads it.
std::vector<LiveChild> &liveChildren() {
  static std::vector<LiveChild> All;
  return All;
}

void applyLimits(const ChildLimits &Limits) {
  sys::Process::PreventCoreFiles();
  for (int Signal : {SIGALRM, SIGPROF, SIGPIPE})
    signal(Signal, SIG_DFL);
  tightenChildLimits(Limits);
}

ChildResult::Ending classify(int WaitStatus) {
  using enum ChildResult::Ending;
  if (WIFEXITED(WaitStatus))
    return WEXITSTATUS(WaitStatus) == OutOfMemoryStatus ? OutOfMemory : Exited;
  switch (WTERMSIG(WaitStatus)) {
  case SIGPROF:
    return OutOfTime;
  case SIGALRM:
    return Stalled;
  case SIGHUP:
  case SIGINT:
  case SIGKILL:
  case SIGQUIT:
  case SIGTERM:
  case SIGXCPU:
    return Killed;
  default:
    return Crashed;
  }
}

} // namespace

Error cannotStartChild() {
  std::error_code Cause = errnoAsErrorCode();
  return createStringError(Cause,
                           "cannot start a child process: " + Cause.message());
}

pid_t RunningChild::fork(bool IsProgram) {
  // A parent that ignores this signal would have the child's status dropped.
  signal(SIGCHLD, SIG_DFL);
  stop::SignalsBlocked Blocked;
  pid_t Parent = getpid();
  Process = ::fork();
  // Both do this, since either may run first.
  if (IsProgram && Process >= 0)
    setpgid(Process, Process);
  if (Process > 0) {
    stop::Deferred UntilListed;
    liveChildren().push_back({Process, IsProgram});
  } else if (Process == 0) {
    IsChild = true;
    liveChildren().clear();
    stop::enterChild();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != Parent)
      exitChild(1);
  }
  return Process;
}

Error RunningChild::start(const ChildLimits &Limits,
                          function_ref<void(int)> Body, bool IsProgram) {
  if (Output.isOpen() && Log.isOpen() && fork(IsProgram) == 0) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(Log.writeEnd(), STDOUT_FILENO);
    dup2(Log.writeEnd(), STDERR_FILENO);
    applyLimits(Limits);
    Body(Output.writeEnd());
  }
  Error Failure = Process < 0 ? cannotStartChild() : Error::success();
  Output.closeWriteEnd();
  Log.closeWriteEnd();
  return Failure;
}

void readFromChildren(std::deque<RunningChild> &All, size_t MaxLogBytes) {
  constexpr int Milliseconds = 50;
  stop::poll();
  std::vector<pollfd> Sources;
  for (const RunningChild &Each : All)
    for (const Pipe *From : {&Each.Output, &Each.Log})
      Sources.push_back({From->readEnd(), POLLIN, 0});
  if (poll(Sources.data(), Sources.size(), Milliseconds) <= 0)
    return;
  std::array<char, 65536> Buffer;
  for (auto [Index, Source] : enumerate(Sources)) {
    if (!Source.revents)
      continue;
    auto &[Output, Log, Process, Result] = All[Index / 2];
    ssize_t Size = sys::RetryAfterSignal(-1, ::read, Source.fd, Buffer.data(),
                                         Buffer.size());
    if (Size <= 0)
      (Index % 2 ? Log : Output).closeReadEnd();
    else
      (Index % 2 ? Result.Log : Result.Output).append(Buffer.data(), Size);
    if (Result.Log.size() > MaxLogBytes)
      Result.Log.erase(0, Result.Log.size() - MaxLogBytes);
  }
}

ChildResult RunningChild::finish() {
  int Status = 0;
  rusage Used{};
  sys::RetryAfterSignal(-1, ::wait4, Process, &Status, 0, &Used);
  {
    stop::SignalsBlocked Blocked;
    erase_if(liveChildren(),
             [&](LiveChild Each) { return Each.Process == Process; });
  }
  // Ctrl-C also reaches the child, and may be why it ended.
  stop::poll();
  for (const timeval &Part : {Used.ru_utime, Used.ru_stime})
    Result.CpuSeconds += double(Part.tv_sec) + (double(Part.tv_usec) / 1e6);
  Result.How = classify(Status);
  Result.Number = WIFEXITED(Status) ? WEXITSTATUS(Status) : WTERMSIG(Status);
  return std::move(Result);
}

void workInChild(function_ref<void(raw_ostream &)> Work, int OutputFD) {
  std::set_new_handler([] { exitChild(OutOfMemoryStatus); });
  remove_fatal_error_handler();
  remove_bad_alloc_error_handler();
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { exitChild(OutOfMemoryStatus); });
  raw_fd_ostream Output(OutputFD, /*shouldClose=*/false);
  Work(Output);
  Output.flush();
  exitChild(0);
}

void endChildren() {
  stop::SignalsBlocked Blocked;
  // A fork of ours first ends its own children, and removes its files.
  for (auto [Process, IsProgram] : liveChildren())
    IsProgram ? kill(-Process, SIGKILL) : kill(Process, SIGTERM);
  // An orphan stays a zombie wherever process 1 does not wait for it.
  constexpr timespec Millisecond{.tv_sec = 0, .tv_nsec = 1'000'000};
  int MillisecondsLeft = 2000;
  for (LiveChild Each : liveChildren())
    while (waitpid(Each.Process, nullptr, WNOHANG) == 0) {
      if (--MillisecondsLeft < 0)
        kill(Each.Process, SIGKILL);
      nanosleep(&Millisecond, nullptr);
    }
  liveChildren().clear();
}

bool isInChild() { return IsChild; }

} // namespace irwhy
