#ifndef IRWHY_EXEC_REPETITION_H
#define IRWHY_EXEC_REPETITION_H

#include "support/LLVM.h"
#include <string>

namespace irwhy::exec {

class Machine;
struct Op;

/// Proves that a program never ends, by seeing it return to the very state that
/// it was in. Errs toward no proof: a counter that keeps growing defeats it.
class RepetitionFinder {
public:
  /// Remembers the state of \p M, which is at the start of a block.
  explicit RepetitionFinder(Machine &M);

  bool isBackAtStart();
  bool isWorthGoingOn() const { return Effort < MaxEffort; }

private:
  static constexpr uint64_t MaxEffort = uint64_t(1) << 27;

  std::string captureFrames();
  std::string captureMemory();

  Machine &M;
  /// Roughly, the bytes that have been looked at.
  uint64_t Effort = 0;
  const Op *StartPC;
  uint64_t StartDepth;
  std::string StartFrames;
  std::string StartMemory;
};

} // namespace irwhy::exec

#endif
