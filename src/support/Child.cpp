#include "support/Child.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include <array>
#include <cmath>
#include <csignal>
#include <deque>
#include <dlfcn.h>
#include <execinfo.h>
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

constexpr size_t MaxNamedFrames = 6;
constexpr int OutOfMemoryStatus = 125;
constexpr int CannotExecuteStatus = 127;
/// What ProgramOutputPath names.
constexpr int ProgramOutputFD = 3;

/// A forked child has its parent's address space, so the parent can put names
/// to these addresses, which is not safe in a signal handler.
struct Backtrace {
  std::array<void *, 32> Addresses;
  int Size;
};
Backtrace *CrashBacktrace;

class Pipe {
public:
  Pipe() { Open = pipe2(Ends.data(), O_CLOEXEC) == 0; }
  Pipe(const Pipe &) = delete;
  ~Pipe() {
    closeWriteEnd();
    close(Ends[0]);
  }

  bool isOpen() const { return Open; }
  int readEnd() const { return Ends[0]; }
  int writeEnd() const { return Ends[1]; }
  void closeWriteEnd() { close(std::exchange(Ends[1], -1)); }

private:
  std::array<int, 2> Ends = {-1, -1};
  bool Open;
};

Error cannotStart() {
  std::error_code Cause = errnoAsErrorCode();
  return createStringError(Cause,
                           "cannot start a child process: " + Cause.message());
}

void applyLimits(const ChildLimits &Limits) {
  rlimit Data{};
  getrlimit(RLIMIT_DATA, &Data);
  Data.rlim_cur = std::min<rlim_t>(Data.rlim_cur, Limits.MemoryBytes);
  setrlimit(RLIMIT_DATA, &Data);
  sys::Process::PreventCoreFiles();
  for (int Signal : {SIGALRM, SIGPROF, SIGINT, SIGTERM})
    signal(Signal, SIG_DFL);
  restartChildClock(Limits.CpuSeconds);
}

void recordCrashesIn(Backtrace &Trace) {
  CrashBacktrace = &Trace;
  // The handler needs a stack of its own after a stack overflow.
  static std::array<char, 65536> Stack;
  stack_t Alternate{
      .ss_sp = Stack.data(), .ss_flags = 0, .ss_size = Stack.size()};
  sigaltstack(&Alternate, nullptr);

  struct sigaction Action{};
  Action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  Action.sa_handler = [](int Signal) {
    auto &[Addresses, Size] = *CrashBacktrace;
    Size = backtrace(Addresses.data(), Addresses.size());
    raise(Signal);
  };
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(Signal, &Action, nullptr);
}

/// Keeps the C++ functions: the rest is libc's way to the signal handler.
std::vector<std::string> nameFrames(const Backtrace &Trace) {
  std::vector<std::string> Names;
  for (void *Address : ArrayRef(Trace.Addresses).take_front(Trace.Size)) {
    Dl_info Info{};
    if (Names.size() < MaxNamedFrames && dladdr(Address, &Info) &&
        StringRef(Info.dli_sname).starts_with("_Z"))
      Names.push_back(demangle(Info.dli_sname));
  }
  return Names;
}

struct Running {
  Pipe Output, Log;
  pid_t Process = -1;
  ChildResult Result;
};

void readUntilClosed(std::deque<Running> &All, size_t MaxLogBytes) {
  std::vector<pollfd> Sources;
  for (const Running &Each : All)
    for (const Pipe *From : {&Each.Output, &Each.Log})
      Sources.push_back({From->readEnd(), POLLIN, 0});
  std::array<char, 65536> Buffer;
  for (size_t Open = Sources.size(); Open != 0;) {
    if (poll(Sources.data(), Sources.size(), -1) < 0)
      continue;
    for (auto [Index, Source] : enumerate(Sources)) {
      if (!Source.revents)
        continue;
      ChildResult &Result = All[Index / 2].Result;
      ssize_t Size = sys::RetryAfterSignal(-1, ::read, Source.fd, Buffer.data(),
                                           Buffer.size());
      if (Size <= 0) {
        Source.fd = -1;
        --Open;
        continue;
      }
      (Index % 2 ? Result.Log : Result.Output).append(Buffer.data(), Size);
      if (Result.Log.size() > MaxLogBytes)
        Result.Log.erase(0, Result.Log.size() - MaxLogBytes);
    }
  }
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

/// \p Body gets the descriptor for its output, and does not return.
Error start(Running &Child, const ChildLimits &Limits,
            function_ref<void(int)> Body) {
  // A parent that ignores this signal would have the child's status dropped.
  signal(SIGCHLD, SIG_DFL);
  pid_t Parent = getpid();
  if (Child.Output.isOpen() && Child.Log.isOpen())
    Child.Process = fork();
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
  sys::RetryAfterSignal(-1, ::waitpid, Child.Process, &Status, 0);
  Child.Result.How = classify(Status);
  Child.Result.Number =
      WIFEXITED(Status) ? WEXITSTATUS(Status) : WTERMSIG(Status);
  return std::move(Child.Result);
}

Expected<ChildResult> forkAndWait(const ChildLimits &Limits,
                                  function_ref<void(int)> Body) {
  std::deque<Running> Only(1);
  if (Error Failure = start(Only.front(), Limits, Body))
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

std::string ChildResult::describeEnd() const {
  if (How == Ending::Exited || How == Ending::OutOfMemory)
    return formatv("exit status {0}", Number);
  return formatv("signal {0} ({1})", Number, strsignal(Number));
}

Expected<ChildResult> runInChild(const ChildLimits &Limits,
                                 function_ref<void(raw_ostream &)> Work) {
  auto Trace = makeSharedWithChild<Backtrace>();
  Expected<ChildResult> Result = forkAndWait(Limits, [&](int OutputFD) {
    recordCrashesIn(*Trace);
    work(Work, OutputFD);
  });
  if (Result)
    Result->Frames = nameFrames(*Trace);
  return Result;
}

std::vector<ChildResult> runOnAllCores(const ChildLimits &Limits, size_t Most,
                                       function_ref<void(raw_ostream &)> Work) {
  size_t Count =
      std::min<size_t>(Most, hardware_concurrency().compute_thread_count());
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

Expected<ChildResult> runProgram(const ChildLimits &Limits,
                                 ArrayRef<std::string> Arguments,
                                 StringRef Input) {
  return forkAndWait(Limits, [&](int OutputFD) {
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
  });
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

void exitChild(int Status) { _exit(Status); }

std::shared_ptr<void> mapSharedMemory(size_t Size) {
  void *Memory = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Memory == MAP_FAILED)
    report_bad_alloc_error("cannot map shared memory");
  return {Memory, [Size](void *Mapped) { munmap(Mapped, Size); }};
}

} // namespace irwhy
