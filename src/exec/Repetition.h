#ifndef IRWHY_EXEC_REPETITION_H
#define IRWHY_EXEC_REPETITION_H

#include "support/LLVM.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <optional>
#include <string>

namespace irwhy::exec {

class Machine;
struct Frame;
struct Op;

/// Proves that a program never ends, by seeing it return to the very state that
/// it was in. Errs toward no proof: a counter that keeps growing defeats it.
class RepetitionFinder {
public:
  static constexpr uint64_t MaxEffort = uint64_t(1) << 27;

  /// Remembers the state of \p M, which is at the start of a block.
  RepetitionFinder(Machine &M, uint64_t Budget);

  /// Must be asked at the start of each block.
  bool isBackAtStart();
  bool isWorthGoingOn() const { return Effort < Budget; }

  // Once it is back at the start:
  /// Whether the cycle does input or output, or a volatile or atomic access.
  bool interacts() const;
  /// Reports it if `willreturn` or `mustprogress` forbids a loop like this.
  void checkProgress() const;

private:
  std::string captureFrames();
  std::string captureMemory();

  Machine &M;
  /// Roughly, the bytes that have been looked at.
  uint64_t Effort = 0;
  uint64_t Budget;
  const Op *StartPC;
  uint64_t StartDepth;
  std::string StartFrames;
  std::optional<std::string> StartMemory;
  uint64_t StartInteractions = 0;

  llvm::SmallPtrSet<const Op *, 16> Entered;
  /// The outermost frame that the cycle comes to, and its blocks in the cycle.
  const Frame *Owner = nullptr;
  uint64_t OwnerDepthLeft = 0;
  llvm::SmallSetVector<const BasicBlock *, 8> OwnBlocks;
};

} // namespace irwhy::exec

#endif
