// Decides which edit to try next, and at which places. This is delta debugging,
// as in llvm-reduce, but interleaved over all the edits.
//
// An edit numbers the places where it could apply (DeltaContext.h). It is tried
// on all of them at once, then on halves, and so on down to single places,
// always from the end. With 8 instructions, of which only the third is needed:
//
//   [0, 8) fails    [4, 8) works    [0, 4) fails
//   [2, 4) fails    [0, 2) works    ...
//
// After a few failures an edit yields to the next, and later resumes where it
// stopped. So no edit grinds through a large module that another could first
// make small. A success may unblock any edit, so the reduction ends only once
// each has tried every single place on the final test case.
//
// A schedule assumes that each attempt fails until it is told otherwise. A copy
// can therefore run ahead to keep every core busy, and the result is the same
// however many cores there are.

#ifndef IRWHY_REDUCE_SCHEDULE_H
#define IRWHY_REDUCE_SCHEDULE_H

#include "reduce/Edit.h"

namespace irwhy::reduce {

/// One attempt: an edit, applied at the places from Begin up to End.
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
  /// The last attempt was kept, and \p Left instructions remain.
  void noteSuccess(uint64_t Left);

private:
  struct Cursor {
    /// How many places are taken at once. Zero before the first attempt.
    size_t Chunk = 0;
    /// How many have been tried at that size.
    size_t Passed = 0;
    /// The test case has changed since the first of those.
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
