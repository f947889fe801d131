#include "reduce/Schedule.h"

using namespace llvm;

namespace irwhy::reduce {

using Tier = Edit::Tier;

bool Schedule::isDue() const {
  constexpr unsigned MaxFailures = 6;
  Tier Within = Edits[Current].Within;
  if (Cursors[Current].IsDone)
    return false;
  if (Within == Tier::Finish)
    return all_of(ArrayRef(Cursors).take_front(Current),
                  std::mem_fn(&Cursor::IsDone));
  return Within == Tier::Pipeline || Failures < MaxFailures;
}

void Schedule::goToNextEdit() {
  Failures = 0;
  AttemptsSinceSuccess = 2;
  Tier Within = Edits[Current].Within;
  Current = (Current + 1) % Edits.size();
  if (Edits[Current].Within == Within)
    return;
  // The coarser edits have new places once a tier has taken much away.
  if (8 * Instructions <
          7 * std::exchange(InstructionsBeforeTier, Instructions) &&
      Within > Tier::Coarse)
    Current = 0;
}

std::optional<EditRange>
Schedule::next(function_ref<size_t(const Edit &)> CountPlaces) {
  while (!all_of(Cursors, std::mem_fn(&Cursor::IsDone))) {
    if (!isDue()) {
      goToNextEdit();
      continue;
    }
    const Edit &Which = Edits[Current];
    Cursor &At = Cursors[Current];
    size_t Places = CountPlaces(Which);
    bool IsOneAtATime = Which.Takes == Edit::Grouping::OneAtATime;
    if (At.Chunk == 0)
      At = {Places};
    At.Chunk = std::min(At.Chunk, IsOneAtATime ? 1 : Places);
    if (At.Passed < Places) {
      LastTaken = std::min(At.Chunk, Places - At.Passed);
      At.Passed += LastTaken;
      ++Failures;
      ++AttemptsSinceSuccess;
      // From the end, since a value can go once its users have.
      size_t Begin = IsOneAtATime ? At.Passed - 1 : Places - At.Passed;
      return EditRange{&Which, Begin, Begin + LastTaken};
    }
    if (At.Chunk > 1) {
      At = {(At.Chunk + 1) / 2};
    } else {
      At = {.IsDone = !At.IsStale || Places == 0};
      goToNextEdit();
    }
  }
  return std::nullopt;
}

void Schedule::noteSuccess(uint64_t Left) {
  Instructions = Left;
  Cursor &At = Cursors[Current];
  // The places that were taken are gone.
  At.Passed -= LastTaken;
  // Two successes in a row suggest that the chunks are too small.
  if (std::exchange(AttemptsSinceSuccess, 0) == 1)
    At.Chunk *= 2;
  Failures -= std::min(Failures, 3U);
  if (Edits[Current].Within == Tier::Finish)
    return;
  for (Cursor &Each : Cursors)
    Each = {Each.Chunk, Each.Passed, /*IsStale=*/true};
}

} // namespace irwhy::reduce
