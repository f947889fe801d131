#include "exec/RunStatus.h"
#include "ir/Print.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

void RunStatus::resetStatus(const RunOptions &NewOptions) {
  Options = &NewOptions;
  Result = Outcome();
  Recording = Options->Record || Options->Log;
  Harness = Options->Harness;
  Stopped = ExitHandlersDue = false;
  Interruption.reset();
}

bool RunStatus::mayBeOptimized(const Value &Code) const {
  if (Built.IsOptimized)
    return true;
  // Every library is, whether irwhy carries it or the compiler does.
  const auto *I = dyn_cast<Instruction>(&Code);
  const auto *F = I ? I->getFunction() : dyn_cast<Function>(&Code);
  return F && F->getParent() != &Program.module();
}

void RunStatus::stop(Outcome::Ending How) {
  Stopped = true;
  ExitHandlersDue = false;
  Interruption.reset();
  Result.How = How;
  Result.StoppedAt = Current;
}

void RunStatus::noteCallStack(Finding &Problem) const {
  constexpr unsigned MaxShown = 12;
  uint64_t Shown = 0, Hidden = 0;
  const Op *Last = nullptr;
  bool HasUsersCall = false;
  auto Name = [&](const Function &F) {
    return Program.isFromSource() ? demangledName(F.getName())
                                  : "@" + functionName(F);
  };
  for (const Frame *F = Top; F; F = F->Caller) {
    // A call inside a library can be shown only by its debug info.
    if (!F->Call || (F->callSite()->getModule() != &Program.module() &&
                     !F->callSite()->getDebugLoc()))
      continue;
    // Recursion through one call is shown once.
    if (std::exchange(Last, F->Call) == F->Call ||
        (Shown >= MaxShown && HasUsersCall)) {
      ++Hidden;
      continue;
    }
    // However deep the library goes, the user's call to it is listed.
    Location Where = Program.locate(*F->callSite());
    HasUsersCall |= !Where.isInLibrary();
    if (Shown >= MaxShown && !HasUsersCall) {
      ++Hidden;
      continue;
    }
    ++Shown;
    Problem.Notes.push_back(
        {formatv("{0} is called from {1} {2}", Name(*F->function()),
                 Name(*F->Caller->function()), Where.inWords()),
         Where});
  }
  if (Hidden)
    Problem.Notes.push_back({"and " + countOf(Hidden, "more call")});
}

/// What goes wrong in the C++ library is shown at the program's call to it.
void RunStatus::moveOutOfRuntime(Finding &Problem) const {
  erase_if(Problem.Notes, [](const Note &Each) {
    return Each.Shown == Note::Style::Label &&
           Each.Where->File == LoadedModule::Elsewhere;
  });
  for (const Frame *F = Top;
       F && Problem.Where->File == LoadedModule::Elsewhere; F = F->Caller) {
    if (F->Call) {
      Problem.Where = Program.locate(*F->callSite());
      Problem.Label = Built.LinkedWith ? "inside this call to a library"
                      : F->function()->getName().starts_with("_Z")
                          ? "inside this call to the C++ library"
                          : "inside this call to libc";
    }
  }
}

Finding RunStatus::describe(const Origin &Cause,
                            function_ref<void(Finding &)> Describe) const {
  Finding Problem{.Kind = Cause.Kind,
                  .Message = "",
                  .Where = Program.locate(*Current),
                  .Annotation = std::string(Cause.Reason)};
  Describe(Problem);
  moveOutOfRuntime(Problem);
  noteCallStack(Problem);
  return Problem;
}

void RunStatus::fatal(Origin Cause, function_ref<void(Finding &)> Describe,
                      uint64_t Address) {
  if (Stopped)
    return;
  stop(Outcome::Ending::Undefined);
  Result.BadAddress = Address;
  if (!Recording)
    return;
  Cause = placed(Cause);
  Result.Problem = describe(Cause, Describe);
  Result.ComesFrom = Cause.At;
  if (MistakeLog *Log = Options->Log;
      Log && !Log->StopAt && !Log->goesPast(Cause))
    Log->add(Cause, *Result.Problem).Address = Address;
}

void RunStatus::undefined(Origin Cause, function_ref<void(Finding &)> Describe,
                          uint64_t Address) {
  JustLogged = nullptr;
  if (Stopped || !checks(Cause.Kind))
    return;
  Cause = placed(Cause);
  MistakeLog *Log = Options->Log;
  if (!Options->RunPastUndefined || (Log && Log->stopsAt(Cause))) {
    Result.CouldGoOn = true;
    fatal(Cause, Describe, Address);
  } else if (Log && !Log->StopAt && !Log->goesPast(Cause)) {
    JustLogged = &Log->add(Cause, describe(Cause, Describe));
    JustLogged->Address = Address;
  }
}

void RunStatus::giveUp(Code Kind, const Twine &Message, const Twine &Help) {
  if (Stopped)
    return;
  stop(Outcome::Ending::GaveUp);
  // Many generated inputs end here, so save the cost of a location. The one
  // that is shown gets it from a replay.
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

void RunStatus::amend(function_ref<void(Finding &)> Describe) {
  if (JustLogged)
    Describe(JustLogged->Problem);
  else if (Result.Problem && Result.How != Outcome::Ending::GaveUp)
    Describe(*Result.Problem);
}

void RunStatus::unsupported(const Twine &What, StringRef Otherwise) {
  giveUp(Code::Unsupported, "the interpreter does not support " + What,
         Harness ? ""
                 : Otherwise.str() +
                       "`irwhy explain --test 'COMMAND {}'` runs a command of "
                       "your own in place of the interpreter");
}

void RunStatus::addNote(const Twine &Message) {
  if (Result.Problem)
    Result.Problem->Notes.push_back({Message.str()});
}

void RunStatus::reachLimit(Code Kind) {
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
    giveUp(Kind, "the program never terminates: it returns to a state that it "
                 "was in before");
  else if (Kind == Code::StepLimit)
    Reach("is still running after", Limit.Steps, "step", "--max-steps");
  else if (Kind == Code::StackLimit)
    Reach("nests more than", Limit.StackDepth, "call", "--max-depth");
  else if (Kind == Code::MemoryLimit)
    Reach("needs more than", Limit.MemoryBytes, "byte", "--max-memory");
  else
    Reach("prints more than", Limit.OutputBytes, "byte", "--max-output");
}

bool RunStatus::resumeAfterExit() {
  Stopped &= !std::exchange(ExitHandlersDue, false);
  return !Stopped;
}

void RunStatus::interruptModel(Exit How) {
  // This stands unless resumeAfterModel() is called.
  unsupported("an exception or a longjmp that leaves this callback");
  Interruption = How;
}

std::optional<Exit> RunStatus::resumeAfterModel() {
  if (Interruption) {
    Stopped = false;
    Result.How = Outcome::Ending::Exited;
    Result.Problem.reset();
  }
  return std::exchange(Interruption, std::nullopt);
}

} // namespace irwhy::exec
