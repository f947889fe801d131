// What a run leaves behind: its output, its exit status or result, and the
// files that it wrote.

#include "exec/Machine.h"
#include "exec/kernel/Kernel.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/Progress.h"
#include "exec/threads/RaceDetector.h"
#include "exec/threads/Scheduler.h"
#include <csignal>

using namespace llvm;

namespace irwhy::exec {

void Machine::exit(int Status, bool RunHandlers) {
  checkWillReturn(*this, "the program exits");
  Monitor.changeHiddenState("ends the program");
  Threads.giveLastTurns();
  kernel::saveSharedMappings(*this);
  if (Stopped)
    return;
  stop(Outcome::Ending::Exited);
  Result.Status = Status & 0xFF;
  ExitHandlersDue = RunHandlers;
  // Those of on_exit take the status first.
  for (auto &[Handler, Arguments] : Libc.ExitHandlers)
    if (Arguments.size() == 2)
      Arguments.front() = {Scalar::integer(32, Status)};
  // Nothing that leaves a handler comes back here.
  PC = nullptr;
}

void Machine::abort() {
  kernel::handleAbort(*this);
  endBySignal(SIGABRT);
}

void Machine::trap() {
  for (int Signal : {SIGILL, SIGTRAP})
    if (kernel::hasSignalHandler(*this, Signal))
      unsupported("a trap that a signal handler may catch");
  endBySignal(SIGABRT);
}

void Machine::endBySignal(int Signal) {
  checkWillReturn(*this, Signal == SIGABRT ? "the program aborts"
                                           : "a signal ends the program");
  Monitor.changeHiddenState("ends the program");
  kernel::saveSharedMappings(*this);
  if (Stopped)
    return;
  stop(Outcome::Ending::Aborted);
  // As a shell reports it.
  Result.Status = 128 + Signal;
}

void Machine::print(Stream To, StringRef Bytes) {
  if (Stopped || StepsIssued > options().Limit.Steps)
    return;
  size_t Room =
      options().Limit.OutputBytes - Result.Stdout.size() - Result.Stderr.size();
  StringRef Fitting = Bytes.take_front(Room);
  (To == Stream::Out ? Result.Stdout : Result.Stderr) += Fitting;
  if (options().Echo)
    options().Echo(To, Fitting);
  if (Bytes.size() > Room)
    reachLimit(Code::OutputLimit);
}

void Machine::setResult(Lanes Value, Type *Ty) {
  if (Stopped)
    return;
  for (auto [Lane, Leaf] : zip(Value, Types.of(Ty).Leaves)) {
    if (Leaf.Ty->isPointerTy() && !Lane.Bits.isZero())
      makeNondet(Lane, "the address of an object");
    if (!Lane.has(mark::IllDefined))
      dependOn(Lane, "the entry function's result");
  }
  Result.Result = std::move(Value);
}

Outcome Machine::takeOutcome() {
  // The scheduler asks only every few thousand steps, and the last accesses
  // must not pass for checked.
  if (Races.isFull() && Result.finished()) {
    Stopped = false;
    reachLimit(Code::MemoryLimit);
  }
  kernel::saveSharedMappings(*this);
  Result.Files = kernel::takeChangedFiles(*this);
  Result.Steps = StepsIssued - Fuel;
  Result.Froze |= ForFreeze.wasUsed();
  Result.ReadUndef = ForUndef.wasUsed();
  Result.HadUntrackedPointers = Built.IsOptimized ||
                                Monitor.hadUntrackedPointers() ||
                                Objects.anyWasReachedByAddress();
  Result.Schedule = Threads.summary();
  HadMistakes |= options().Log || Result.How == Outcome::Ending::Undefined;
  Outcome Taken = std::move(Result);
  Stopped = true;
  ExitHandlersDue = false;
  Threads.endAll();
  return Taken;
}

} // namespace irwhy::exec
