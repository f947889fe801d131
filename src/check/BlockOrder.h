// The order in which a function's blocks are walked.

#ifndef IRWHY_CHECK_BLOCKORDER_H
#define IRWHY_CHECK_BLOCKORDER_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"

namespace irwhy::check {

/// Each block comes after all that lead to it, but for the edges that go back.
/// The nodes from the target of such an edge to its source are a loop, and two
/// loops are either apart or one within the other.
struct BlockOrder {
  explicit BlockOrder(const Function &F);

  struct Node {
    const BasicBlock *Block;
    /// Where the loop that starts here ends. Zero if none does.
    unsigned LoopEnd = 0;
    /// An edge from before a loop that it is in leads here, past its start.
    bool IsSideEntry = false;
    /// A loop starts here that is too deep to be walked more than once. So it
    /// has no end, and starts with nothing known.
    bool StartsUnknown = false;
  };

  std::vector<Node> Nodes;
  llvm::DenseMap<const BasicBlock *, unsigned> IndexOf;
  /// How many steps a walk will take, roughly.
  size_t Cost = 0;

private:
  void findLoops();
};

} // namespace irwhy::check

#endif
