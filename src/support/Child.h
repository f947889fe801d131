// Work that may crash, hang or eat memory runs in a child process.
//
// A child dies with its parent, and talks to it through pipes and anonymous
// memory only. So however irwhy ends, no process and no file is left behind.

#ifndef IRWHY_SUPPORT_CHILD_H
#define IRWHY_SUPPORT_CHILD_H

#include "support/Backtrace.h"
#include <chrono>
#include <memory>
#include <string>

namespace irwhy {

struct ChildLimits {
  uint64_t MemoryBytes;
  /// CPU time from the start, or from the last restartChildClock(). Zero for no
  /// limit, in a child that only waits for others.
  double CpuSeconds;
  /// How much of the end of its log is kept.
  size_t LogBytes = 16384;
  /// How many a program may have open. Zero for the usual limit.
  unsigned Descriptors = 0;
};

struct ChildResult {
  enum class Ending {
    Exited,
    Crashed,
    OutOfTime,
    OutOfMemory,
    /// It waited for a long time without using the CPU.
    Stalled,
    /// Something else ended it, so its end says nothing about its work.
    Killed,
  };

  Ending How = Ending::Exited;
  /// The exit status, or the signal.
  int Number = 0;
  std::string Output;
  /// The end of what it printed apart from its output.
  std::string Log;
  /// After a crash in forked work.
  Backtrace Stack = {};
  double CpuSeconds = 0;

  bool succeeded() const { return How == Ending::Exited && Number == 0; }
  /// "signal 11 (Segmentation fault)" or "exit status 1".
  std::string describeStatus() const;
  /// "ended with exit status 1" or "ran out of memory".
  std::string describeEnd() const;
};

/// Forks, and calls \p Work in the child. What it writes is the output.
Expected<ChildResult> runInChild(const ChildLimits &Limits,
                                 function_ref<void(raw_ostream &)> Work);

/// The same in one child for each core, up to \p Most, all at once. There are
/// fewer if no more can be started.
std::vector<ChildResult> runOnAllCores(const ChildLimits &Limits, size_t Most,
                                       function_ref<void(raw_ostream &)> Work);

struct JobLimits {
  using Clock = std::chrono::steady_clock;

  /// How many children run at once.
  size_t Jobs = 1;
  Clock::time_point Deadline = Clock::time_point::max();
  /// Results wait for those before them, but only so many.
  size_t WaitingPerJob = 8;
  /// At a stop, it gets the output so far of each child that was not taken.
  function_ref<void(StringRef)> Salvage = {};

  bool isOver() const { return Clock::now() >= Deadline; }
};

/// Forks a child for \p Work each time that \p Prepare returns true, and gives
/// \p Take the results in that order. Once it returns false, or at the
/// deadline, the children that are left are ended.
Error runInOrder(const ChildLimits &Limits, const JobLimits &Allowed,
                 function_ref<bool()> Prepare,
                 function_ref<void(raw_ostream &)> Work,
                 function_ref<bool(const ChildResult &)> Take);

/// Ends every child, and waits for it. A signal handler may call it.
void endChildren();

bool isInChild();
/// All that there are, unless setCores() was called. One in a child of
/// runOnAllCores() or runInOrder().
size_t countCores();
void setCores(size_t Count);

/// Where a program writes its output. All that it prints goes to the log.
constexpr llvm::StringLiteral ProgramOutputPath = "/dev/fd/3";

/// Runs a program, with no shell between, on \p Input as its standard input.
/// With no \p Folder, it runs in this one.
Expected<ChildResult> runProgram(const ChildLimits &Limits,
                                 ArrayRef<std::string> Arguments,
                                 StringRef Input,
                                 const std::string &Folder = "");

/// In a child: allows it \p CpuSeconds from now.
void restartChildClock(double CpuSeconds);

/// In a child: the same, and lowers its limit on memory.
void tightenChildLimits(const ChildLimits &Limits);

/// In a child: ends it at once, running no destructor of the parent's.
[[noreturn]] void exitChild(int Status);

std::shared_ptr<void> mapSharedMemory(size_t Size);

/// A value that a child forked later can write, and that survives its crash.
template <typename T> std::shared_ptr<T> makeSharedWithChild() {
  static_assert(std::is_trivially_copyable_v<T>);
  std::shared_ptr<void> Memory = mapSharedMemory(sizeof(T));
  return {Memory, new (Memory.get()) T()};
}

} // namespace irwhy

#endif
