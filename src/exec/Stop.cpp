// The ways in which a run ends, and what it leaves behind.

#include "exec/Machine.h"
#include "exec/monitor/Progress.h"
#include "ir/Print.h"
#include "support/Text.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>

using namespace llvm;

namespace irwhy::exec {

void Machine::stop(Outcome::Ending How) {
  Stopped = true;
  ExitHandlersDue = false;
  Result.How = How;
  Result.StoppedAt = Current;
}

void Machine::noteCallStack(Finding &Problem) const {
  constexpr unsigned MaxShown = 12;
  uint64_t Shown = 0, Hidden = 0;
  const Op *Last = nullptr;
  auto Name = [&](const Function &F) {
    return Program.isFromSource() ? demangle(F.getName())
                                  : "@" + functionName(F);
  };
  for (const Frame *F = Top; F; F = F->Caller) {
    if (!F->Call || Linked.isInRuntime(*F->Call->Source))
      continue;
    // Recursion through one call is shown once.
    if (std::exchange(Last, F->Call) == F->Call || Shown == MaxShown) {
      ++Hidden;
      continue;
    }
    ++Shown;
    Location Where = Program.locate(*F->Call->Source);
    Problem.Notes.push_back(
        {formatv("{0} is called from {1} {2}", Name(*F->Code->Source),
                 Name(*F->Caller->Code->Source), Where.inWords()),
         Where});
  }
  if (Hidden)
    Problem.Notes.push_back({"and " + countOf(Hidden, "more call")});
}

/// What goes wrong in the C++ library is shown at the program's call to it.
void Machine::moveOutOfRuntime(Finding &Problem) const {
  erase_if(Problem.Notes, [](const Note &Each) {
    return Each.Shown == Note::Style::Label &&
           Each.Where->File == LoadedModule::Elsewhere;
  });
  for (const Frame *F = Top;
       F && Problem.Where->File == LoadedModule::Elsewhere; F = F->Caller) {
    if (F->Call) {
      Problem.Where = Program.locate(*F->Call->Source);
      Problem.Label = "inside this call to the C++ library";
    }
  }
}

void Machine::fatal(Code Kind, function_ref<void(Finding &)> Describe) {
  if (Stopped)
    return;
  stop(Outcome::Ending::Undefined);
  if (!Recording)
    return;
  Result.Problem = {
      .Kind = Kind, .Message = "", .Where = Program.locate(*Current)};
  Describe(*Result.Problem);
  moveOutOfRuntime(*Result.Problem);
  noteCallStack(*Result.Problem);
}

void Machine::undefined(Code Kind, function_ref<void(Finding &)> Describe,
                        uint64_t Address) {
  if (Stopped || Options->RunPastUndefined || !checks(Kind))
    return;
  Result.BadAddress = Address;
  fatal(Kind, Describe);
}

void Machine::giveUp(Code Kind, const Twine &Message, const Twine &Help) {
  if (Stopped)
    return;
  stop(Outcome::Ending::GaveUp);
  // Many generated inputs end here, and a replay describes the one that is
  // shown.
  if (Harness && !Recording) {
    Result.Problem = {
        .Kind = Kind, .Message = Message.str(), .Level = Severity::Warning};
    return;
  }
  Result.Problem = {.Kind = Kind,
                    .Message = Message.str(),
                    .Level = Severity::Warning,
                    .Where = Program.locate(*Current),
                    .Label = "the run stops here",
                    .Help = Help.str()};
  moveOutOfRuntime(*Result.Problem);
  noteCallStack(*Result.Problem);
}

void Machine::amend(function_ref<void(Finding &)> Describe) {
  if (Result.Problem && Result.How != Outcome::Ending::GaveUp)
    Describe(*Result.Problem);
}

void Machine::unsupported(const Twine &What, StringRef Otherwise) {
  giveUp(Code::Unsupported, "the interpreter does not support " + What,
         Harness
             ? ""
             : Otherwise.str() + "`irwhy explain --test 'COMMAND {}'` judges "
                                 "the passes by a command "
                                 "of your own");
}

void Machine::reachLimit(Code Kind) {
  auto Reach = [&](StringRef What, uint64_t Limit, StringRef Unit,
                   StringRef Flag) {
    giveUp(
        Kind, "the program " + What + " " + countOf(Limit, Unit),
        // A function that runs alone has tighter limits, which no flag raises.
        Harness && Kind != Code::MemoryLimit
            ? ""
            : "raise the limit with `" + Flag.str() + "`");
  };
  const Limits &Limit = Options->Limit;
  if (Result.NeverEnds)
    giveUp(Kind, "the program never ends: it comes back to the same state");
  else if (Kind == Code::StepLimit)
    Reach("is still running after", Limit.Steps, "step", "--max-steps");
  else if (Kind == Code::StackLimit)
    Reach("nests more than", Limit.StackDepth, "call", "--max-depth");
  else if (Kind == Code::MemoryLimit)
    Reach("needs more than", Limit.MemoryBytes, "byte", "--max-memory");
  else
    Reach("prints more than", Limit.OutputBytes, "byte", "--max-output");
}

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
  // A trap raises one of the other two. Zero and one are SIG_DFL and SIG_IGN.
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

bool Machine::resumeAfterExit() {
  Stopped &= !std::exchange(ExitHandlersDue, false);
  return !Stopped;
}

void Machine::print(Stream To, StringRef Bytes) {
  if (Stopped || StepsIssued > Options->Limit.Steps)
    return;
  size_t Room =
      Options->Limit.OutputBytes - Result.Stdout.size() - Result.Stderr.size();
  StringRef Fitting = Bytes.take_front(Room);
  (To == Stream::Out ? Result.Stdout : Result.Stderr) += Fitting;
  if (Options->Echo)
    Options->Echo(To, Fitting);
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
  // Only what the program changed is its doing.
  for (const auto &[Path, Given] : *Options->Files)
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
