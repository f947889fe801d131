#include "support/Child.h"
#include "support/Files.h"
#include "support/RunningChild.h"
#include "support/Stop.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include <cmath>
#include <csignal>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy {
namespace {

constexpr int CannotExecuteStatus = 127;
/// What ProgramOutputPath names.
constexpr int ProgramOutputFD = 3;

size_t countTalking(const std::deque<RunningChild> &All) {
  return count_if(All, std::mem_fn(&RunningChild::isTalking));
}

void readUntilClosed(std::deque<RunningChild> &All, size_t MaxLogBytes) {
  while (countTalking(All) != 0)
    readFromChildren(All, MaxLogBytes);
}

Expected<ChildResult> forkAndWait(const ChildLimits &Limits,
                                  function_ref<void(int)> Body,
                                  bool IsProgram = false) {
  std::deque<RunningChild> Only(1);
  if (Error Failure = Only.front().start(Limits, Body, IsProgram))
    return Failure;
  readUntilClosed(Only, Limits.LogBytes);
  return Only.front().finish();
}

/// For one of several children, which together fill the cores.
[[noreturn]] void workOnOneCore(function_ref<void(raw_ostream &)> Work,
                                int OutputFD) {
  setCores(1);
  workInChild(Work, OutputFD);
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
    workInChild(Work, OutputFD);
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
  std::deque<RunningChild> All;
  // Each pipe is made just before its child, so that no other holds it open.
  while (All.size() != Count) {
    if (errorToBool(All.emplace_back().start(
            Limits, [&](int OutputFD) { workOnOneCore(Work, OutputFD); }))) {
      All.pop_back();
      break;
    }
  }
  readUntilClosed(All, Limits.LogBytes);
  for (RunningChild &Each : All)
    Results.push_back(Each.finish());
  return Results;
}

Error runInOrder(const ChildLimits &Limits, const JobLimits &Allowed,
                 function_ref<bool()> Prepare,
                 function_ref<void(raw_ostream &)> Work,
                 function_ref<bool(const ChildResult &)> Take) {
  std::deque<RunningChild> All;
  stop::Cleanup Salvage([&] {
    if (Allowed.Salvage)
      for (const RunningChild &Each : All)
        Allowed.Salvage(Each.Result.Output);
  });
  scope_exit EndTheRest([&] {
    for (RunningChild &Each : All)
      kill(Each.Process, SIGTERM);
    for_each(All, std::mem_fn(&RunningChild::finish));
  });
  for (bool HasMore = true; !Allowed.isOver();) {
    if (!All.empty() && !All.front().isTalking()) {
      ChildResult Result = All.front().finish();
      All.pop_front();
      if (!Take(Result))
        break;
    } else if (HasMore && countTalking(All) < Allowed.Jobs &&
               All.size() < Allowed.WaitingPerJob * Allowed.Jobs) {
      if (HasMore = Prepare(); !HasMore)
        continue;
      if (Error Failure = All.emplace_back().start(
              Limits, [&](int OutputFD) { workOnOneCore(Work, OutputFD); })) {
        All.pop_back();
        return Failure;
      }
    } else if (All.empty()) {
      break;
    } else {
      readFromChildren(All, Limits.LogBytes);
    }
  }
  return Error::success();
}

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
    dup2(openMemoryFile(Input), STDIN_FILENO);
    // Through a copy, since dup2 onto itself would leave it closed by exec.
    dup2(dup(OutputFD), ProgramOutputFD);
    if (Limits.Descriptors) {
      closefrom(ProgramOutputFD + 1);
      rlimit Most{Limits.Descriptors, Limits.Descriptors};
      setrlimit(RLIMIT_NOFILE, &Most);
    }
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
