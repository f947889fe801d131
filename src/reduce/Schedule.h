// Which places of which edit are tried next.
//
// Each edit tries all its places at once, then halves, and so on down to single
// places. It steps aside after a few failures and later goes on from there, so
// that no edit works through a module that another could first make small.
//
// A schedule takes each move to have failed until it is told otherwise. So a
// copy can run ahead to keep every core busy, and the moves that count are the
// same however many cores there are.

#ifndef IRWHY_REDUCE_SCHEDULE_H
#define IRWHY_REDUCE_SCHEDULE_H

#include "reduce/Edit.h"

namespace irwhy::reduce {

struct EditRange {
  const Edit *Which;
  size_t Begin, End;
};

class Schedule {
public:
  Schedule(ArrayRef<Edit> Edits, uint64_t Instructions)
      : Edits(Edits), Cursors(Edits.size()), Instructions(Instructions),
        InstructionsBeforeTier(Instructions) {}

  /// Nothing once no single place of any edit is left to try.
  std::optional<EditRange> next(function_ref<size_t(const Edit &)> CountPlaces);
  /// The last move was kept, and has left so many instructions.
  void noteSuccess(uint64_t Left);

private:
  struct Cursor {
    /// How many places are taken at once. Zero before the first move.
    size_t Chunk = 0;
    /// How many have been tried at that size.
    size_t Passed = 0;
    /// The specimen has changed since the first of those.
    bool IsStale = false;
    bool IsDone = false;
  };

  bool isDue() const;
  void goToNextEdit();

  ArrayRef<Edit> Edits;
  std::vector<Cursor> Cursors;
  size_t Current = 0;
  // These are of the current edit's turn.
  unsigned Failures = 0;
  size_t LastTaken = 0;
  unsigned AttemptsSinceSuccess = 2;

  uint64_t Instructions, InstructionsBeforeTier;
};

} // namespace irwhy::reduce

#endif
