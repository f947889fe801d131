// What a run leaves behind: its output, its exit status or result, and the
// files that it wrote.

#include "exec/Machine.h"
#include "exec/libc/State.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/Progress.h"
#include <csignal>

using namespace llvm;

namespace irwhy::exec {

void Machine::exit(int Status, bool RunHandlers) {
  checkWillReturn(*this, "the program exits");
  Monitor.changeHiddenState("ends the program");
  if (Stopped)
    return;
  stop(Outcome::Ending::Exited);
  Result.Status = Status & 0xFF;
  ExitHandlersDue = RunHandlers;
}

void Machine::abort() {
  // llvm.trap comes here too, and raises SIGILL or SIGTRAP. The handlers 0 and
  // 1 are SIG_DFL and SIG_IGN.
  for (int Signal : {SIGABRT, SIGILL, SIGTRAP})
    if (auto Found = Libc.SignalHandlers.find(Signal);
        Found != Libc.SignalHandlers.end() && Found->second.Bits.ugt(1))
      unsupported("an abort or a trap that a signal handler may catch");
  checkWillReturn(*this, "the program aborts");
  Monitor.changeHiddenState("ends the program");
  if (Stopped)
    return;
  stop(Outcome::Ending::Aborted);
  // As a shell reports it.
  Result.Status = 128 + SIGABRT;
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
  for (const auto &[Path, Bytes] : Libc.Files)
    if (Bytes)
      Result.Files[Path] = std::move(*Bytes);
  // Keep only the files that the program made or changed.
  for (const auto &[Path, Given] : *options().Files)
    if (auto Found = Result.Files.find(Path);
        Found != Result.Files.end() && Found->second == Given)
      Result.Files.erase(Found);
  Result.Steps = StepsIssued - Fuel;
  Result.Froze |= ForFreeze.wasUsed();
  Result.ReadUndef = ForUndef.wasUsed();
  Result.HadUntrackedPointers = Built.IsOptimized ||
                                Monitor.hadUntrackedPointers() ||
                                Objects.anyWasReachedByAddress();
  return std::move(Result);
}

} // namespace irwhy::exec
