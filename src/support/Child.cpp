#include "support/Child.h"
#include "support/Stop.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include <array>
#include <cmath>
#include <csignal>
#include <deque>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy {
namespace {

constexpr int OutOfMemoryStatus = 125;
constexpr int CannotExecuteStatus = 127;
/// What ProgramOutputPath names.
constexpr int ProgramOutputFD = 3;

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

class Pipe {
public:
  Pipe() { std::ignore = pipe2(Ends.data(), O_CLOEXEC); }
  Pipe(const Pipe &) = delete;
  ~Pipe() {
    closeWriteEnd();
    closeReadEnd();
  }

  bool isOpen() const { return Ends[0] >= 0; }
  int readEnd() const { return Ends[0]; }
  int writeEnd() const { return Ends[1]; }
  void closeReadEnd() { close(std::exchange(Ends[0], -1)); }
  void closeWriteEnd() { close(std::exchange(Ends[1], -1)); }

private:
  std::array<int, 2> Ends = {-1, -1};
};

Error cannotStart() {
  std::error_code Cause = errnoAsErrorCode();
  return createStringError(Cause,
                           "cannot start a child process: " + Cause.message());
}

void applyLimits(const ChildLimits &Limits) {
  sys::Process::PreventCoreFiles();
  for (int Signal : {SIGALRM, SIGPROF, SIGPIPE})
    signal(Signal, SIG_DFL);
  tightenChildLimits(Limits);
}

struct Running {
  Pipe Output, Log;
  pid_t Process = -1;
  ChildResult Result;

  bool isTalking() const { return Output.isOpen() || Log.isOpen(); }
};

/// Waits a moment for something to read from one of \p All, and reads it.
void readSome(std::deque<Running> &All, size_t MaxLogBytes) {
  constexpr int Milliseconds = 50;
  stop::poll();
  std::vector<pollfd> Sources;
  for (const Running &Each : All)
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

size_t countTalking(const std::deque<Running> &All) {
  return count_if(All, std::mem_fn(&Running::isTalking));
}

void readUntilClosed(std::deque<Running> &All, size_t MaxLogBytes) {
  while (countTalking(All) != 0)
    readSome(All, MaxLogBytes);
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

pid_t forkAndList(bool IsProgram) {
  stop::SignalsBlocked Blocked;
  pid_t Process = fork();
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
  }
  return Process;
}

/// \p Body gets the descriptor for its output, and does not return.
Error start(Running &Child, const ChildLimits &Limits,
            function_ref<void(int)> Body, bool IsProgram = false) {
  // A parent that ignores this signal would have the child's status dropped.
  signal(SIGCHLD, SIG_DFL);
  pid_t Parent = getpid();
  if (Child.Output.isOpen() && Child.Log.isOpen())
    Child.Process = forkAndList(IsProgram);
  if (Child.Process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != Parent)
      exitChild(1);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(Child.Log.writeEnd(), STDOUT_FILENO);
    dup2(Child.Log.writeEnd(), STDERR_FILENO);
    applyLimits(Limits);
    Body(Child.Output.writeEnd());
  }
  Error Failure = Child.Process < 0 ? cannotStart() : Error::success();
  Child.Output.closeWriteEnd();
  Child.Log.closeWriteEnd();
  return Failure;
}

ChildResult finish(Running &Child) {
  int Status = 0;
  rusage Used{};
  sys::RetryAfterSignal(-1, ::wait4, Child.Process, &Status, 0, &Used);
  {
    stop::SignalsBlocked Blocked;
    erase_if(liveChildren(),
             [&](LiveChild Each) { return Each.Process == Child.Process; });
  }
  // Ctrl-C also reaches the child, and may be why it ended.
  stop::poll();
  for (const timeval &Part : {Used.ru_utime, Used.ru_stime})
    Child.Result.CpuSeconds +=
        double(Part.tv_sec) + (double(Part.tv_usec) / 1e6);
  Child.Result.How = classify(Status);
  Child.Result.Number =
      WIFEXITED(Status) ? WEXITSTATUS(Status) : WTERMSIG(Status);
  return std::move(Child.Result);
}

Expected<ChildResult> forkAndWait(const ChildLimits &Limits,
                                  function_ref<void(int)> Body,
                                  bool IsProgram = false) {
  std::deque<Running> Only(1);
  if (Error Failure = start(Only.front(), Limits, Body, IsProgram))
    return Failure;
  readUntilClosed(Only, Limits.LogBytes);
  return finish(Only.front());
}

[[noreturn]] void work(function_ref<void(raw_ostream &)> Work, int OutputFD) {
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

} // namespace

std::string ChildResult::describeStatus() const {
  if (How == Ending::Exited || How == Ending::OutOfMemory)
    return formatv("exit status {0}", Number);
  return formatv("signal {0} ({1})", Number, strsignal(Number));
}

std::string ChildResult::describeEnd() const {
  switch (How) {
  case Ending::Exited:
  case Ending::Crashed:
    return "ended with " + describeStatus();
  case Ending::OutOfTime:
    return "ran out of time";
  case Ending::OutOfMemory:
    return "ran out of memory";
  case Ending::Stalled:
    return "waited for a long time without computing";
  case Ending::Killed:
    return "was killed from outside, by " + describeStatus();
  }
  llvm_unreachable("unknown ending");
}

Expected<ChildResult> runInChild(const ChildLimits &Limits,
                                 function_ref<void(raw_ostream &)> Work) {
  auto Trace = makeSharedWithChild<Backtrace>();
  Expected<ChildResult> Result = forkAndWait(Limits, [&](int OutputFD) {
    Trace->recordCrashes();
    work(Work, OutputFD);
  });
  if (Result)
    Result->Stack = *Trace;
  return Result;
}

std::vector<ChildResult> runOnAllCores(const ChildLimits &Limits, size_t Most,
                                       function_ref<void(raw_ostream &)> Work) {
  size_t Count = std::min<size_t>(Most, countCores());
  std::vector<ChildResult> Results;
  Results.reserve(Count);
  std::deque<Running> All;
  // Each pipe is made just before its child, so that no other holds it open.
  while (All.size() != Count) {
    if (errorToBool(start(All.emplace_back(), Limits,
                          [&](int OutputFD) { work(Work, OutputFD); }))) {
      All.pop_back();
      break;
    }
  }
  readUntilClosed(All, Limits.LogBytes);
  for (Running &Each : All)
    Results.push_back(finish(Each));
  return Results;
}

Error runInOrder(const ChildLimits &Limits, const JobLimits &Allowed,
                 function_ref<bool()> Prepare,
                 function_ref<void(raw_ostream &)> Work,
                 function_ref<bool(const ChildResult &)> Take) {
  std::deque<Running> All;
  stop::Cleanup Salvage([&] {
    if (Allowed.Salvage)
      for (const Running &Each : All)
        Allowed.Salvage(Each.Result.Output);
  });
  scope_exit EndTheRest([&] {
    for (Running &Each : All)
      kill(Each.Process, SIGTERM);
    for_each(All, finish);
  });
  for (bool HasMore = true; !Allowed.isOver();) {
    if (!All.empty() && !All.front().isTalking()) {
      ChildResult Result = finish(All.front());
      All.pop_front();
      if (!Take(Result))
        break;
    } else if (HasMore && countTalking(All) < Allowed.Jobs &&
               All.size() < Allowed.WaitingPerJob * Allowed.Jobs) {
      if (HasMore = Prepare(); !HasMore)
        continue;
      if (Error Failure = start(All.emplace_back(), Limits,
                                [&](int OutputFD) { work(Work, OutputFD); })) {
        All.pop_back();
        return Failure;
      }
    } else if (All.empty()) {
      break;
    } else {
      readSome(All, Limits.LogBytes);
    }
  }
  return Error::success();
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

/// Zero for all.
static size_t ChosenCores;

size_t countCores() {
  return ChosenCores ? ChosenCores
                     : hardware_concurrency().compute_thread_count();
}

void setCores(size_t Count) { ChosenCores = Count; }

Expected<ChildResult> runProgram(const ChildLimits &Limits,
                                 ArrayRef<std::string> Arguments,
                                 StringRef Input, const std::string &Folder) {
  auto Execute = [&](int OutputFD) {
    if (!Folder.empty() && chdir(Folder.c_str()) != 0)
      exitChild(CannotExecuteStatus);
    int InputFD = memfd_create("input", 0);
    raw_fd_ostream(InputFD, /*shouldClose=*/false) << Input;
    lseek(InputFD, 0, SEEK_SET);
    dup2(InputFD, STDIN_FILENO);
    // Through a copy, since dup2 onto itself would leave it closed by exec.
    dup2(dup(OutputFD), ProgramOutputFD);
    // A crashing LLVM tool would otherwise start a slow symbolizer.
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/1);
    std::vector<char *> Argv;
    for (const std::string &Argument : Arguments)
      Argv.push_back(const_cast<char *>(Argument.c_str()));
    Argv.push_back(nullptr);
    execvp(Argv[0], Argv.data());
    exitChild(CannotExecuteStatus);
  };
  return forkAndWait(Limits, Execute, /*IsProgram=*/true);
}

void restartChildClock(double CpuSeconds) {
  itimerval Timer{};
  double Whole = 0;
  Timer.it_value.tv_usec = std::lround(std::modf(CpuSeconds, &Whole) * 999999);
  Timer.it_value.tv_sec = std::lround(Whole);
  setitimer(ITIMER_PROF, &Timer, nullptr);
  // Far enough off that a busy machine does not reach it first.
  alarm(CpuSeconds > 0 ? 20 * (Timer.it_value.tv_sec + 1) : 0);
}

void tightenChildLimits(const ChildLimits &Limits) {
  rlimit Data{};
  getrlimit(RLIMIT_DATA, &Data);
  Data.rlim_cur = std::min<rlim_t>(Data.rlim_cur, Limits.MemoryBytes);
  // ASan's shadow alone is past any limit.
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    setrlimit(RLIMIT_DATA, &Data);
  restartChildClock(Limits.CpuSeconds);
}

void exitChild(int Status) { _exit(Status); }

std::shared_ptr<void> mapSharedMemory(size_t Size) {
  void *Memory = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Memory == MAP_FAILED)
    report_bad_alloc_error("cannot map shared memory");
  return {Memory, [Size](void *Mapped) { munmap(Mapped, Size); }};
}

} // namespace irwhy
