// The state of one `explain` command, and the functions that its files share.

#ifndef IRWHY_EXPLAIN_EXPLAINCONTEXT_H
#define IRWHY_EXPLAIN_EXPLAINCONTEXT_H

#include "explain/Explain.h"
#include "support/Background.h"
#include "verdict/Bisection.h"
#include "verdict/Executor.h"
#include "verdict/PassExecutions.h"

namespace irwhy {

namespace refine {
struct ComparisonOptions;
} // namespace refine

struct ExplainContext {
  const InputFile &Input;
  const OptFlags &Flags;
  const ExplainOptions &Options;
  /// After an accusation, these are the executions that it is about.
  std::unique_ptr<PassExecutions> Passes = nullptr;
  /// The user's test, once it is known to tell the input from its optimized
  /// form.
  std::function<bool(const Version &)> PassesTest = nullptr;
  /// Set if instcombine's self-test had to be turned off.
  std::optional<Finding> Fixpoint = {};
  /// What `check` finds, errors first, once that has been asked.
  std::optional<std::vector<Finding>> FoundWithoutRun = {};
  /// The input's run, if it ended with no undefined behaviour.
  std::optional<exec::Outcome> Reference = {};

  /// Work that has begun on a spare core, before it is known to be needed.
  struct Ahead {
    /// The pipeline on a copy of the input in which these are external.
    std::vector<std::string> MadeExternal = {};
    std::unique_ptr<PassExecutions> ExternalCopy = nullptr;
    std::unique_ptr<BackgroundChild> RemovedChecks = nullptr,
                                     OptimizedRun = nullptr, CodeGen = nullptr;
    /// For that run: as long as the input's took.
    std::chrono::steady_clock::duration WorthWaiting = {};
  };
  Ahead Begun = Ahead();

  /// All of the program, linked.
  const LoadedModule &source() const { return *Input.Loaded; }
  /// The place among Passes of the file that defines \p Function.
  unsigned fileWith(StringRef Function) const;
};

InterpreterExecutor interpreterFor(const ExplainOptions &Options);

/// Runs a module that no pass has touched.
exec::Outcome examineAsGiven(const LoadedModule &IR,
                             const ExplainOptions &Options,
                             const exec::RunOptions &Run);

/// As it was given, unless that was bitcode.
std::string textAsGiven(const LoadedModule &IR);

// Explain.cpp

/// Builds the pipeline of \p Context, and runs it.
Error runPipeline(ExplainContext &Context);

/// Leaves the pipeline in \p Context.
Expected<Diagnosis> explain(ExplainContext &Context);

// BlockedRun.cpp

/// If the program could not be run to its end, shows the reason at the user's
/// own code, and drops the warnings about the standard library.
void focusOnBlockedRun(Diagnosis &Result);

// OptimizedRun.cpp

/// Has the optimized program run as soon as it exists, if there is a core to
/// spare.
void prepareToRunOptimized(ExplainContext &Context);

/// Runs \p Tgt, the end of the pipeline, for compareBehaviour(). \p Entered
/// gets the functions that it calls.
exec::Outcome runOptimized(ExplainContext &Context, const LoadedModule &Tgt,
                           uint64_t MaxSteps, llvm::StringSet<> &Entered);

// PassExecution.cpp

/// Confirms that one execution among \p Passes causes what \p Oracle rejects.
Diagnosis confirmExecution(const ExplainContext &Context,
                           PassExecutions &Passes, RefinementOracle &Oracle,
                           const Boundary &Found);

/// For a difference that appears although no pass has run.
Diagnosis changedByFlagsAlone();

/// The diff of \p Which. If \p Pass names no function, it gets the one that
/// changed, where there is just one.
std::vector<std::string> findChangeBy(const PassExecutions &Passes,
                                      const PassId &Which, Culprit &Pass);

// PassFailure.cpp

/// For a pipeline that did not reach its end.
Diagnosis explainFailure(const ExplainContext &Context);

// Ranking.cpp

/// For an input whose \p Run has mistakes, under that \p Variant of the
/// interpreter's choices. The one that changed the optimized program comes
/// first. It may also find that a pass did. \p InTarget, if set, gets the
/// functions that the optimized program calls, if that is interpreted.
Diagnosis rankMistakes(ExplainContext &Context, const exec::Outcome &Run,
                       unsigned Variant, llvm::StringSet<> *InTarget = nullptr);

// Program.cpp

/// Nothing if the optimized program does what \p Src did in \p Reference, a run
/// that ended with no undefined behaviour.
std::optional<Diagnosis> compareRuns(ExplainContext &Context,
                                     const LoadedModule &Src,
                                     const exec::Outcome &Reference);

/// For an input whose \p Run has mistakes, and called the functions in
/// \p Entered.
Diagnosis checkFaultyProgram(ExplainContext &Context, const exec::Outcome &Run,
                             const llvm::StringSet<> &Entered);

/// For an input whose run, \p Reference, ended with no undefined behaviour, and
/// called the functions in \p Entered.
Diagnosis checkProgram(ExplainContext &Context, const exec::Outcome &Reference,
                       const llvm::StringSet<> &Entered);

/// For an input that does not end: suspects, if its optimized form does.
std::optional<Finding> findDeletedLoop(const ExplainContext &Context,
                                       const exec::Outcome &Endless);

// Functions.cpp

/// Begins what checkFunctions() will most likely need, if there is a core to
/// spare. It does not wait for the pipeline.
void prepareToCheckFunctions(ExplainContext &Context,
                             const llvm::StringSet<> *RanInProgram = nullptr);

/// Compares the functions before the pipeline and after it, but for those that
/// \p RanInProgram.
Diagnosis checkFunctions(ExplainContext &Context,
                         const llvm::StringSet<> *RanInProgram = nullptr);

/// Compares the functions just before a pass execution and just after it.
Diagnosis checkExecution(const ExplainContext &Context, const PassId &Which,
                         const refine::ComparisonOptions &Options);

// Each.cpp

/// Goes on from \p AtEnds, a verdict that blames no pass, to check every pass
/// execution.
Diagnosis checkEachExecution(const ExplainContext &Context, Diagnosis AtEnds);

// Reproduce.cpp

/// How to tell that a plain `opt` command shows a fault.
struct CommandCheck {
  function_ref<bool(const ChildResult &)> IsShownBy;
  CommandEffect Effect;
  /// What the command needs beside its passes and its input.
  std::vector<std::string> Flags;
};

/// Saves the IR before the last of the first \p NumPasses executions, and finds
/// a command that reproduces that execution's failure.
Reproducer reproduce(const ExplainContext &Context, PassExecutions &Passes,
                     unsigned NumPasses, const CommandCheck &Check);
/// The same for a command whose output \p Oracle rejects.
Reproducer reproduceOutput(const ExplainContext &Context,
                           PassExecutions &Passes, unsigned NumPasses,
                           RefinementOracle &Oracle,
                           CommandEffect Effect = CommandEffect::WrongIR);

/// Saves \p Text as STEM.ROLE.ll, or under a name like it that holds nothing
/// else.
Expected<std::string> saveIR(const ExplainOptions &Options, StringRef Stem,
                             StringRef Role, StringRef Text);

// StandAlone.cpp

/// For a miscompile by an IR pass, replaces the saved file with one that shows
/// it with no other file and no test.
void saveStandAlone(const ExplainContext &Context, Diagnosis &Result);

// UserTest.cpp

/// \p Interpret gives the verdict without the test, which stands if it finds a
/// fault.
Diagnosis checkWithTest(ExplainContext &Context,
                        function_ref<Diagnosis()> Interpret);

// Rules.cpp

/// The errors that `check` finds in the functions that \p Options names.
std::vector<Finding> findStaticMistakes(const LoadedModule &IR,
                                        const ExplainOptions &Options);

/// For an input that no run can clear. An error that `check` finds in it is
/// settled at once, since only a fault of a pass could come before it.
void noteStaticMistake(ExplainContext &Context);

/// Adds what `check` finds to \p SoFar. Unless \p WasRun, which is whether
/// `main` ran to its end, an error there is the verdict.
Diagnosis applyRules(ExplainContext &Context, Diagnosis SoFar, bool WasRun);

// Layout.cpp

/// Reports \p Input if it has no data layout, and behaves differently under the
/// host's than under opt's default, with which its run was \p AsOpt.
std::optional<Diagnosis> checkLayoutDependence(const LoadedModule &Input,
                                               const ExplainOptions &Options,
                                               const exec::Outcome &AsOpt);

} // namespace irwhy

#endif
