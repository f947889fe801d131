// What the run that shows a fault has to say about the module.
//
// It only suggests edits, each of which is then tested. So it may be wrong, as
// it is about values once a run is too long to follow to its end.

#ifndef IRWHY_REDUCE_OBSERVATIONS_H
#define IRWHY_REDUCE_OBSERVATIONS_H

#include "exec/Interpreter.h"
#include "refine/search/ValueTrace.h"

namespace irwhy::reduce {

using Values = llvm::DenseMap<const Value *, exec::Lanes>;

struct Observations {
  /// An instruction that has another value after the passes.
  struct FirstDivergence {
    Instruction *At;
    /// As they were just then.
    Values Known;
  };

  /// Empty if nothing was run.
  llvm::DenseSet<const BasicBlock *> Entered;
  /// The last that each had before the fault.
  Values Known;
  /// The earliest first.
  std::vector<FirstDivergence> Divergences;

  bool wasSkipped(const BasicBlock &Block) const {
    return !Entered.empty() && !Entered.contains(&Block);
  }
  /// Null in place of an address would add undefined behaviour to a run.
  bool hasConstantFor(const Value &V) const;
  /// The number that \p V was, or else zero.
  Constant *constantFor(const Value &V) const;

  /// Fills in Divergences and Known. \p Tgt is null with no passes. \p Suspect
  /// is a node of \p Src that comes out wrong, or zero.
  void learnFrom(const refine::ValueTrace &Src, const refine::ValueTrace *Tgt,
                 refine::ValueTrace::Id Suspect = 0);
  /// If the runs diverge too late to be traced, uses the instructions that the
  /// passes have changed as Divergences.
  void suspectChanges(Module &Src, const Module &Tgt);
};

/// A run of a program, traced from its start.
class TracedRun final : exec::Observer {
public:
  TracedRun(const LoadedModule &IR, exec::InterpreterOptions Built,
            const exec::RunOptions &Options);

private:
  exec::Interpreter Program;

public:
  refine::ValueTrace Steps;
  llvm::DenseSet<const BasicBlock *> Entered;
  exec::Outcome Ended;

private:
  exec::InterpreterOptions withObserver(exec::InterpreterOptions Built);
  void entered(const BasicBlock &Block) override;
  void compared(const Instruction &, bool) override {}
  void executing(const Instruction &I) override;
};

/// The plainest constant of type \p Ty.
Constant *zeroOf(Type *Ty);

} // namespace irwhy::reduce

#endif
