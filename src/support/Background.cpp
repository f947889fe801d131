#include "support/Background.h"
#include "support/RunningChild.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>

using namespace llvm;

namespace irwhy {

struct BackgroundChild::State {
  pid_t Parent = getpid();
  size_t LogBytes = 0;
  /// The pipe for its output carries only a byte for each copy that has ended.
  std::deque<RunningChild> Only = std::deque<RunningChild>(1);
  Pipe Resumptions;
  int OutputFD = memfd_create("output", MFD_CLOEXEC);
  std::shared_ptr<Backtrace> Trace = makeSharedWithChild<Backtrace>();
  bool IsRunning = false;
  off_t BytesTaken = 0;
};

static constexpr char CopySucceeded = 'y', CopyFailed = 'n';

BackgroundChild::BackgroundChild() : Own(std::make_unique<State>()) {}

Expected<std::unique_ptr<BackgroundChild>>
BackgroundChild::start(const ChildLimits &Limits,
                       function_ref<void(raw_ostream &)> Work) {
  std::unique_ptr<BackgroundChild> Child(new BackgroundChild);
  State &Own = *Child->Own;
  if (Own.OutputFD < 0 || !Own.Resumptions.isOpen())
    return cannotStartChild();
  if (Error Failure = Own.Only.front().start(Limits, [&](int) {
        OfThisProcess = &Own;
        Own.Trace->recordCrashes();
        workInChild(Work, Own.OutputFD);
      }))
    return Failure;
  Own.LogBytes = Limits.LogBytes;
  Own.IsRunning = true;
  return Child;
}

BackgroundChild::~BackgroundChild() {
  if (Own->IsRunning && isOwn()) {
    kill(Own->Only.front().Process, SIGTERM);
    Own->Only.front().finish();
  }
  close(Own->OutputFD);
}

bool BackgroundChild::isOwn() const { return Own->Parent == getpid(); }

std::string BackgroundChild::readOutput() const {
  // It is mapped or read at an offset, since others share the position.
  auto Bytes = MemoryBuffer::getOpenFile(Own->OutputFD, "", /*FileSize=*/-1,
                                         /*RequiresNullTerminator=*/false);
  if (!Bytes)
    report_bad_alloc_error("cannot read a child's output");
  return (*Bytes)->getBuffer().str();
}

std::string BackgroundChild::takeOutput() {
  struct stat Status{};
  fstat(Own->OutputFD, &Status);
  std::string Bytes(Status.st_size - Own->BytesTaken, 0);
  Bytes.resize(std::max<ssize_t>(
      pread(Own->OutputFD, Bytes.data(), Bytes.size(), Own->BytesTaken), 0));
  // The child may go on for hours, so the memory is given back.
  if (!Bytes.empty())
    fallocate(Own->OutputFD, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
              Own->BytesTaken += off_t(Bytes.size()));
  return Bytes;
}

bool BackgroundChild::endsWithin(std::chrono::steady_clock::duration Limit) {
  auto Deadline = std::chrono::steady_clock::now() + Limit;
  while (Own->Only.front().isTalking() &&
         std::chrono::steady_clock::now() < Deadline)
    readFromChildren(Own->Only, Own->LogBytes);
  return !Own->Only.front().isTalking();
}

std::string BackgroundChild::waitAsSibling() {
  // With no event asked for, it waits until the pipe is closed.
  pollfd Signals{Own->Only.front().Output.readEnd(), 0, 0};
  sys::RetryAfterSignal(-1, ::poll, &Signals, 1, /*timeout=*/-1);
  return readOutput();
}

ChildResult BackgroundChild::wait() {
  while (Own->Only.front().isTalking())
    readFromChildren(Own->Only, Own->LogBytes);
  Own->IsRunning = false;
  ChildResult Result = Own->Only.front().finish();
  Result.Output = Own->BytesTaken ? "" : readOutput();
  Result.Stack = *Own->Trace;
  return Result;
}

bool BackgroundChild::continueInCopy() {
  restartChildClock(0);
  RunningChild Copy;
  if (Copy.fork() == 0)
    return true;
  char Byte = Copy.Process > 0 && Copy.finish().succeeded() ? CopySucceeded
                                                            : CopyFailed;
  if (write(OfThisProcess->Only.front().Output.writeEnd(), &Byte, 1) != 1 ||
      sys::RetryAfterSignal(-1, ::read, OfThisProcess->Resumptions.readEnd(),
                            &Byte, 1) != 1)
    exitChild(1);
  return false;
}

std::optional<std::string> BackgroundChild::waitForCopy() {
  RunningChild &Child = Own->Only.front();
  while (Child.isTalking() && Child.Result.Output.empty())
    readFromChildren(Own->Only, Own->LogBytes);
  if (!std::exchange(Child.Result.Output, {}).starts_with(CopySucceeded))
    return std::nullopt;
  return readOutput();
}

void BackgroundChild::resume() {
  std::ignore = ftruncate(Own->OutputFD, 0);
  lseek(Own->OutputFD, 0, SEEK_SET);
  // This process has the other end too, so the pipe cannot break.
  std::ignore = write(Own->Resumptions.writeEnd(), "", 1);
}

} // namespace irwhy
