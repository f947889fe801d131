// One thread of the program.

#ifndef IRWHY_EXEC_THREADS_THREAD_H
#define IRWHY_EXEC_THREADS_THREAD_H

#include "exec/threads/VectorClock.h"
#include "finding/Finding.h"

namespace irwhy {
class LoadedModule;
} // namespace irwhy

namespace irwhy::exec {

struct Frame;

/// An instruction, and the calls that led to it, for a finding that may come
/// long after their frames are gone.
class CallTrace {
public:
  CallTrace() = default;
  CallTrace(const Value &Innermost, const Frame *Top);

  bool empty() const { return Places.empty(); }
  /// The innermost place in the user's own code, or else in the program.
  std::optional<Location> locate(const LoadedModule &Program) const;

private:
  SmallVector<const Value *, 0> Places;
};

struct Thread {
  /// In the order in which they were started. The main thread has zero.
  unsigned Number = 0;
  /// Empty for the main thread.
  CallTrace StartedAt = {};
  bool HasEnded = false;

  /// Its first epoch.
  Epoch Start = {};
  /// What happens before its next access.
  VectorClock Clock = {};
  /// What its last release fence published, which its relaxed stores pass on.
  VectorClock AtReleaseFence = {};
  /// What its relaxed loads have seen, which an acquire fence acquires.
  VectorClock ForAcquireFence = {};

  Epoch now() const { return Clock.at(Start.Index); }
  /// "the main thread", or "thread 2".
  std::string name() const;
  /// Adds a note on where it was started.
  void noteStart(Finding &Problem, const LoadedModule &Program) const;
};

} // namespace irwhy::exec

#endif
