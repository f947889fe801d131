// Turns a run that stopped into a finding, by replaying it.
//
// A first run records nothing, for speed. If it meets undefined behaviour, a
// replay takes the same path with recording on, and words the finding.
//
// An approximate undef mask (see Scalar.h) needs more. By the LangRef, to
// branch on undef is undefined behaviour, but a value whose mask is too wide
// may not be undef at all:
//
//   %a = and i8 undef, 3   ; 0 to 3
//   %m = mul i8 %a, 3      ; 0, 3, 6 or 9, with the approximate mask 0x0F
//   %c = icmp eq i8 %m, 6  ; can go either way
//   %d = icmp eq i8 %m, 5  ; always false, but the mask cannot show that
//
// A branch on either stops the run as PossiblyUndef. It is then replayed with
// other values in the undef bits, and is undefined behaviour only once two runs
// reach it with different values. Otherwise it is the warning `possibly-undef`.

#include "exec/Examine.h"

using namespace llvm;

namespace irwhy::exec {

/// The values that are likeliest to change the outcome come first.
static SmallVector<Choices> otherUndefValues(const Outcome &Stopped) {
  constexpr unsigned RandomTries = 8;
  SmallVector<Choices> All = {Choices::fixed(-1), Choices::fixed(1)};
  append_range(All, map_range(reverse(Stopped.UndefHints), Choices::fixed));
  for (unsigned Seed = 1; Seed <= RandomTries; ++Seed)
    All.push_back(Choices::random(Seed * 0x9E3779B9));
  return All;
}

/// Whether some replay comes to the same use, at the same step, with another
/// value. The replays of a long run are few.
static bool dependsOnUndefBits(Runner Run, RunOptions Options,
                               const Outcome &Stopped) {
  constexpr uint64_t StepsOfAnyRun = 2'000'000'000;
  uint64_t StepsLeft =
      std::min(Options.Limit.Steps, (4 * Stopped.Steps) + StepsOfAnyRun);
  for (const Choices &Other : otherUndefValues(Stopped)) {
    Options.ForUndef = Other;
    Outcome Replay = Run(Options);
    if (Replay.How == Outcome::Ending::PossiblyUndef &&
        Replay.StoppedAt == Stopped.StoppedAt &&
        Replay.Steps == Stopped.Steps &&
        !APInt::isSameValue(Replay.SuspectBits, Stopped.SuspectBits))
      return true;
    if (Replay.Steps >= StepsLeft)
      break;
    StepsLeft -= Replay.Steps;
  }
  return false;
}

static void downgradeToWarning(Finding &Problem) {
  Problem.Notes.push_back(
      {"irwhy tried other values for the undef bits and got the same result "
       "each time, so the value may not depend on them"});
  Problem.Kind = Code::PossiblyUndef;
  Problem.Level = Severity::Warning;
}

Outcome examine(Interpreter &Program, const RunOptions &Options) {
  return examine([&](const RunOptions &Each) { return Program.run(Each); },
                 Options);
}

Outcome examine(Runner Run, const RunOptions &Options) {
  Outcome First = Run(Options);
  if (First.finished() || First.How == Outcome::Ending::GaveUp)
    return First;

  RunOptions Replay = Options;
  Replay.Echo = nullptr;
  Replay.Record = false;
  bool IsCertain = First.How == Outcome::Ending::Undefined ||
                   dependsOnUndefBits(Run, Replay, First);
  Replay.Record = true;
  Replay.IsUndefUnconfirmed = !IsCertain;
  Replay.WatchedAddress = First.BadAddress;
  Outcome Recorded = Run(Replay);
  if (!Recorded.Problem) {
    Recorded.How = Outcome::Ending::GaveUp;
    Recorded.Problem = {
        .Kind = Code::Unsupported,
        .Message = "a replay did not reproduce the undefined behaviour of the "
                   "first run; this is a bug in irwhy",
        .Level = Severity::Warning};
  } else if (Recorded.How != Outcome::Ending::GaveUp) {
    Recorded.How =
        IsCertain ? Outcome::Ending::Undefined : Outcome::Ending::GaveUp;
    if (!IsCertain)
      downgradeToWarning(*Recorded.Problem);
  }
  return Recorded;
}

} // namespace irwhy::exec
