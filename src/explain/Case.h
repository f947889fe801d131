// One question put to `explain`, and the steps by which it is answered.

#ifndef IRWHY_EXPLAIN_CASE_H
#define IRWHY_EXPLAIN_CASE_H

#include "exec/Examine.h"
#include "explain/Explain.h"

namespace irwhy {

/// One way to make the choices that the IR leaves open.
struct Variant {
  exec::Choices ForFreeze = {};
  exec::Placement Addresses = exec::Placement::Skewed;
};

/// The first is the usual one.
ArrayRef<Variant> allVariants();

/// The module after some number of steps.
struct Snapshot {
  /// Null if the pipeline did not get that far.
  std::unique_ptr<LoadedModule> IR;
  Step Last;
};

Snapshot takeSnapshot(const PipelineRun &Run);

struct Case {
  const InputFile &Input;
  const OptFlags &Flags;
  const ExplainOptions &Options;
  std::unique_ptr<Pipeline> Passes;

  /// Where the input defines the function of \p Pass, if it does.
  std::optional<Location> locate(const Culprit &Pass) const;
  Snapshot after(unsigned Steps) const {
    return takeSnapshot(Passes->runFirst(Steps));
  }
};

/// An entry function that the optimizer may change at will cannot be compared.
std::optional<Finding> checkLastingEntry(const LoadedModule &IR,
                                         StringRef Name);

exec::Outcome examineModule(const LoadedModule &IR, exec::RunOptions Options,
                            const Variant &Chosen = {});

/// A number of steps in (Good, Bad] that is bad, where one fewer is not.
unsigned bisect(unsigned Good, unsigned Bad,
                function_ref<bool(unsigned)> IsBad);

// PassFailure.cpp

/// For a pipeline that did not reach its end.
Report explainFailure(const Case &Asked, PipelineRun Failed);

// Exploit.cpp

/// Adds to \p Result the first pass that exploits the input's \p Mistake.
void findExploit(const Case &Asked, const exec::Outcome &Mistake,
                 const Variant &Chosen, const PipelineRun &Whole,
                 Report &Result);

// Miscompile.cpp

/// For an input whose run, \p Reference, ended with no undefined behaviour.
Report checkBehaviour(const Case &Asked, const exec::Outcome &Reference,
                      const PipelineRun &Whole);

// Change.cpp

/// Adds what \p Which changed to \p Result, and the function if it has none.
void addChange(const Case &Asked, const Step &Which, Report &Result);

// Reproduce.cpp

struct Symptom {
  /// Whether a run of `opt` shows the fault.
  function_ref<bool(const ChildResult &)> IsShownBy;
  /// What the command does, such as "crashes".
  StringRef Effect;
  /// What the command needs beside its passes and its input.
  std::vector<std::string> Flags;
};

/// Saves the IR before \p Which, and finds a command that shows \p Fault.
Reproducer reproduce(const Case &Asked, const Step &Which,
                     const Symptom &Fault);

// UncheckedPromises.cpp

/// Removes what \p M promises and the interpreter does not check. Returns
/// whether there was any.
bool dropUncheckedPromises(Module &M);

} // namespace irwhy

#endif
