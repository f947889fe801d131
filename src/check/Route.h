// The order in which a function's blocks are walked.

#ifndef IRWHY_CHECK_ROUTE_H
#define IRWHY_CHECK_ROUTE_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"

namespace irwhy::check {

/// Each block comes after all that lead to it, but for the edges that close a
/// loop. The blocks of an outermost loop come together, as one leg.
struct Route {
  explicit Route(const Function &F);

  struct Stop {
    const BasicBlock *Block;
    /// Where its leg ends.
    unsigned LegEnd;
    bool IsInLoop;
    /// A loop is entered here, or goes back to here.
    bool IsHeader = false;
    /// No way leads from it to a `ret` or a loop, as in a failed assertion.
    bool IsDoomed = false;
  };

  std::vector<Stop> Stops;
  llvm::DenseMap<const BasicBlock *, unsigned> Places;
  /// How many steps a walk will take, roughly.
  size_t Cost = 0;
};

} // namespace irwhy::check

#endif
