// Finds every mistake that a run makes.
//
// The first run stops at undefined behaviour and records nothing, so a correct
// program pays nothing. After that, runs that go on fill a MistakeLog until one
// finds nothing that could hide more. Last, a few replays each stop at one
// mistake, to add what only a watched address or other undef bits can show.

#include "exec/Mistakes.h"
#include "exec/Examine.h"
#include "exec/MistakeLog.h"
#include "support/Progress.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy::exec {

/// Returns the last run, whose counts are then in the log. The user has seen
/// the first \p Shown bytes of its output.
static Outcome fillLog(Interpreter &Program, RunOptions &Options,
                       size_t Shown) {
  constexpr unsigned MaxRuns = 8;
  constexpr uint64_t ShortRun = 50'000'000;
  std::deque<MistakeLog::Entry> &Entries = Options.Log->Entries;
  size_t Printed = 0;
  RunOptions Next = Options;
  if (auto Echo = std::exchange(Options.Echo, nullptr))
    Next.Echo = [&, Echo](Stream To, StringRef Text) {
      Printed += Text.size();
      if (Printed > Shown)
        Echo(To, Text.take_back(Printed - std::exchange(Shown, Printed)));
    };

  uint64_t LastFoundAt = 0;
  for (unsigned Runs = 1;; ++Runs) {
    size_t Known = Entries.size(), Noted = Known;
    for (MistakeLog::Entry &Each : Entries)
      Each.Problem.Count = 0;
    Printed = 0;
    // What follows compiled code must be found again without it.
    Next.InterpretedSteps = Options.InterpretedSteps =
        Runs == MaxRuns ? UINT64_MAX : LastFoundAt + ShortRun;

    auto NeedsAnother = [&](uint64_t Steps, const Outcome &SoFar) {
      if (std::exchange(Noted, Entries.size()) != Entries.size())
        LastFoundAt = Steps;
      // These two leave marked values behind them until they are known.
      auto MayHideMore = [&](const MistakeLog::Entry &New) {
        return SoFar.UsedIllDefined || New.Cause.Kind == Code::WrongProvenance;
      };
      return LastFoundAt > Next.InterpretedSteps ||
             (Runs != MaxRuns && Steps < Options.Limit.Steps &&
              any_of(drop_begin(Entries, Known), MayHideMore));
    };
    // Most mistakes show early, so there is no need to finish a run that will
    // be repeated.
    Next.GoesOn = [&](uint64_t Steps, const Outcome &SoFar) {
      return !NeedsAnother(Steps, SoFar) ||
             Steps < (2 * LastFoundAt) + ShortRun ||
             Steps >= Options.Limit.Steps;
    };
    Outcome Run = Program.run(Next);
    if (!NeedsAnother(Run.Steps, Run))
      return Run;
    progress::show("running on past " + countOf(Entries.size(), "mistake"));
  }
}

/// Replays the run up to \p Found, and words it again. Returns the steps taken.
static uint64_t examineOne(Interpreter &Program, RunOptions Options,
                           MistakeLog::Entry &Found) {
  Options.Log->StopAt = &Found;
  Options.WatchedAddress = Found.Address;
  // For one that is confirmed, the replay only adds labels.
  if (!Found.IsUnconfirmed)
    Options.InterpretedSteps = 0;
  Outcome Replay =
      Found.IsUnconfirmed ? examine(Program, Options) : Program.run(Options);
  if (Replay.Problem && Replay.ComesFrom == Found.Cause.At) {
    Replay.Problem->Count = Found.Problem.Count;
    Found.Problem = std::move(*Replay.Problem);
  } else if (Found.IsUnconfirmed) {
    Found.Problem.Kind = Code::PossiblyUndef;
    Found.Problem.Level = Severity::Warning;
  }
  return Replay.Steps;
}

static bool isSamePlace(const Mistake &Known, const MistakeLog::Entry &Other) {
  const Location &A = *Known.Problem.Where, &B = *Other.Problem.Where;
  return Known.Problem.Kind == Other.Problem.Kind &&
         (A.Line ? A.Line == B.Line && A.File == B.File
                 : Known.Causes.front().At == Other.Cause.At);
}

static std::vector<Mistake> examineAll(Interpreter &Program,
                                       const RunOptions &Options,
                                       uint64_t StepsOfRun) {
  // A watched address only adds labels, which are not worth many long runs.
  constexpr uint64_t StepsOfAnyRun = 300'000'000;
  uint64_t StepsLeft = (StepsOfRun / 4) + StepsOfAnyRun;

  // Replays go on counting in the log, so the counts are taken from a copy.
  std::deque<MistakeLog::Entry> Entries = Options.Log->Entries;
  std::vector<Mistake> All;
  for (MistakeLog::Entry &Each : Entries) {
    // It followed from another mistake, which the last run knew of.
    if (Each.Problem.Count == 0)
      continue;
    auto FindPlace = [&] {
      return find_if(
          All, [&](const Mistake &Known) { return isSamePlace(Known, Each); });
    };
    if (FindPlace() == All.end() &&
        (Each.IsUnconfirmed || (Each.Address && StepsLeft)))
      StepsLeft -= std::min(StepsLeft, examineOne(Program, Options, Each));

    auto Known = FindPlace();
    if (Known == All.end()) {
      All.push_back({std::move(Each.Problem), {Each.Cause}});
      continue;
    }
    // One call may break several attributes at once, so counts are not added.
    Known->Problem.Count = std::max(Known->Problem.Count, Each.Problem.Count);
    Known->Causes.push_back(Each.Cause);
  }
  // What is only possibly undef comes last.
  for (size_t Index = 0, Next = 0; Index != All.size(); ++Index)
    if (All[Index].Problem.Level == Severity::Error)
      std::rotate(&All[Next++], &All[Index], &All[Index] + 1);
  return All;
}

Outcome listMistakes(Interpreter &Program, const RunOptions &Options,
                     function_ref<void(const Outcome &)> OnFirst) {
  Outcome First = examine(Program, Options);
  if (First.How == Outcome::Ending::Undefined) {
    if (OnFirst)
      OnFirst(First);
  } else if (First.finished() || First.Problem->Kind != Code::PossiblyUndef) {
    return First;
  }

  progress::show("running on past the first mistake");
  MistakeLog Log;
  RunOptions GoingOn = Options;
  GoingOn.RunPastUndefined = true;
  GoingOn.Log = &Log;
  Outcome Last =
      fillLog(Program, GoingOn, First.Stdout.size() + First.Stderr.size());
  Last.Mistakes = examineAll(Program, GoingOn, Last.Steps);
  if (Last.Mistakes.empty() ||
      Last.Mistakes.front().Problem.Level != Severity::Error)
    return First;
  return Last;
}

} // namespace irwhy::exec
