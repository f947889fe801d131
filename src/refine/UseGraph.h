// Which globals of a module mention which others, in a body or an initializer.
//
// In a real program most functions can reach most of the module. To walk all
// that one may use, for each of them, takes quadratic time. So a question about
// closures is either limited to the nearest few globals, or answered for every
// function at once by walking the edges backward.

#ifndef IRWHY_REFINE_USEGRAPH_H
#define IRWHY_REFINE_USEGRAPH_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GlobalValue.h"

namespace irwhy::refine {

/// The globals and functions that a function may come to use: itself, and then
/// the nearest first.
using Closure = llvm::SetVector<const llvm::GlobalValue *>;
/// For a single question, which is not worth a graph.
Closure closureOf(const Function &Root);

class UseGraph {
public:
  explicit UseGraph(const Module &IR);

  using GlobalSet = llvm::DenseSet<const llvm::GlobalValue *>;
  using Property = function_ref<bool(const llvm::GlobalValue &)>;

  /// The first \p Count of the closure of \p Root.
  Closure nearestTo(const Function &Root, size_t Count) const;
  /// The globals whose closure has one for which \p Holds.
  GlobalSet findUsersOf(Property Holds) const;
  /// For each global in the closure of any of \p Roots, the nearest such root.
  llvm::DenseMap<const llvm::GlobalValue *, const Function *>
  findNearestRoots(ArrayRef<const Function *> Roots) const;

private:
  struct Edges {
    SmallVector<const llvm::GlobalValue *, 0> Uses, Users;
  };

  const Module &IR;
  llvm::DenseMap<const llvm::GlobalValue *, Edges> Nodes;
};

} // namespace irwhy::refine

#endif
