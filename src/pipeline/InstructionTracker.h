// What becomes of each instruction of a function, as LLVM's value handles tell.

#ifndef IRWHY_PIPELINE_INSTRUCTIONTRACKER_H
#define IRWHY_PIPELINE_INSTRUCTIONTRACKER_H

#include "pipeline/Pipeline.h"
#include "llvm/IR/ValueHandle.h"

namespace irwhy {

/// Lives in the child that runs the passes.
class InstructionTracker {
public:
  /// Starts afresh from \p F as it is now.
  void track(Function &F);
  /// One line for each instruction that is tracked.
  std::string describe(const Function &F) const;
  static std::vector<History::Counterpart> parse(StringRef Described);

private:
  struct Tracked {
    llvm::WeakVH Itself;
    llvm::WeakTrackingVH Replacement;
  };
  std::vector<Tracked> All;
};

} // namespace irwhy

#endif
