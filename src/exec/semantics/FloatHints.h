// The metadata that lets a floating-point result be rounded in another way, as
// fast-math flags do, and the module's use of the floating-point environment.
//
// `!fpmath` says so of one instruction. A loop with llvm.loop.vectorize.enable,
// or with a llvm.loop.vectorize.width above 1, lets the vectorizer reorder its
// reductions; that is how `#pragma omp simd reduction` works. Before mem2reg
// and inlining nothing shows which operations make up a reduction. So this errs
// toward nondeterminism, and takes in every sum and product in such a loop or
// in a function that it calls.

#ifndef IRWHY_EXEC_SEMANTICS_FLOATHINTS_H
#define IRWHY_EXEC_SEMANTICS_FLOATHINTS_H

#include "exec/Rules.h"
#include "support/LLVM.h"
#include "llvm/ADT/DenseSet.h"
#include <string_view>

namespace irwhy::exec {

class FloatHints {
public:
  FloatHints(const Module &IR, Rules Semantics);

  /// What metadata makes nondeterministic about the result of \p Op, or
  /// nothing.
  std::string_view nondetIn(const Value &Op) const;

  bool changesRounding() const { return ChangesRounding; }
  bool readsFlags() const { return ReadsFlags; }
  bool usesEnvironment() const { return ChangesRounding || ReadsFlags; }
  /// With readsFlags(): whether passes must keep each exception that is raised,
  /// and add none.
  bool hasExactFlags() const { return HasExactFlags; }

private:
  void addWithCallees(const BasicBlock &Block);

  llvm::DenseSet<const BasicBlock *> Reorderable;
  bool ChangesRounding, ReadsFlags, HasExactFlags;
};

/// Whether a loop of \p F has a hint that lets its reductions be reordered.
bool hasReorderableLoop(const Function &F);

} // namespace irwhy::exec

#endif
