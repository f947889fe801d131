// A target that is machine code, made from the source's own IR. codegen/
// implements this.

#ifndef IRWHY_REFINE_MACHINETARGET_H
#define IRWHY_REFINE_MACHINETARGET_H

#include "refine/harness/FunctionHarness.h"

namespace irwhy::refine {

struct MachineRun {
  Difference Found = {};
  /// Why this input cannot be tried as machine code, if it cannot.
  std::string Obstacle = {};
  /// In steps of the interpreter that take as long.
  uint64_t Cost = 0;
};

class MachineTarget {
public:
  virtual ~MachineTarget() = default;

  /// Runs \p Root in \p In, and checks it against \p Expected, which is the
  /// last run of \p Src. With \p IsFresh, nothing is left of earlier inputs.
  virtual MachineRun check(FunctionHarness &Src, const Function &Root,
                           const Environment &In, const Record &Expected,
                           bool IsFresh) = 0;
};

} // namespace irwhy::refine

#endif
