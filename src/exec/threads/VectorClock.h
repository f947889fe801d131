// Vector clocks, which decide whether one event happens before another.
//
// Each thread counts its own releases, and knows the highest count of every
// other thread that it has acquired. So an event that thread T made at count N
// happens before whatever a thread does once its clock has N or more for T.

#ifndef IRWHY_EXEC_THREADS_VECTORCLOCK_H
#define IRWHY_EXEC_THREADS_VECTORCLOCK_H

#include "support/LLVM.h"
#include "llvm/ADT/STLExtras.h"

namespace irwhy::exec {

/// A thread's place in every clock. It passes to a new thread once the old one
/// has been joined, so clocks grow only with the threads that exist at once.
using ClockIndex = uint16_t;

/// A moment in one thread.
struct Epoch {
  uint32_t Count = 0;
  ClockIndex Index = 0;

  bool operator==(const Epoch &) const = default;
};

class VectorClock {
public:
  Epoch at(ClockIndex Index) const {
    return {Index < Counts.size() ? Counts[Index] : 0, Index};
  }
  bool follows(Epoch Event) const {
    return at(Event.Index).Count >= Event.Count;
  }

  void advance(ClockIndex Index) {
    growTo(Index + 1);
    ++Counts[Index];
  }
  void join(const VectorClock &Other) {
    growTo(Other.Counts.size());
    for (auto [Own, Theirs] : llvm::zip(Counts, Other.Counts))
      Own = std::max(Own, Theirs);
  }

private:
  void growTo(size_t Size) { Counts.resize(std::max(Counts.size(), Size)); }

  SmallVector<uint32_t, 4> Counts;
};

} // namespace irwhy::exec

#endif
