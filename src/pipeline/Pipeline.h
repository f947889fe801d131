// A pipeline of passes over one module, which can be stopped after any pass
// execution.
//
// Every run is in another process, so the module here never changes and a pass
// can do no harm.

#ifndef IRWHY_PIPELINE_PIPELINE_H
#define IRWHY_PIPELINE_PIPELINE_H

#include "finding/Diagnosis.h"
#include "pipeline/OptFlags.h"
#include "support/Child.h"

namespace irwhy {

struct PassLimits {
  /// CPU time for one pass execution. Zero for a limit that grows with the
  /// module.
  double Seconds = 0;
  uint64_t MemoryBytes = uint64_t(4) << 30;
};

struct PipelineRun {
  enum class Ending : uint8_t {
    Reached,
    Crashed,
    Hung,
    OutOfMemory,
    InvalidIR,
    /// It ended early for a reason that is no fault of a pass.
    Stopped,
  };

  Ending How = Ending::Stopped;
  unsigned PassesBegun = 0;
  /// The last pass execution that began.
  PassId Last;
  /// If it was reached: the module, for readOutput().
  std::string Output;
  /// If it was not: LLVM's own words, where it had any.
  std::string Message;
  /// After a crash: the code on the stack, innermost first, as numbers that are
  /// the same in each run.
  std::vector<uint64_t> Sites;
  ChildResult Child;

  bool reached() const { return How == Ending::Reached; }
};

/// One function's text as the pipeline goes on.
struct History {
  /// What an instruction has become. It has neither part if it is gone.
  struct Counterpart {
    /// Among the function's instructions.
    std::optional<size_t> Place;
    /// As an operand. Empty for the instruction itself.
    std::string Replacement;
  };

  struct Version {
    /// Nothing for the first.
    std::optional<PassId> By;
    /// Empty once the function is gone. It may be the same as before.
    std::string Text;
    /// For each instruction of the version before, where that is known.
    std::vector<Counterpart> Counterparts = {};
  };

  std::vector<Version> Versions;
  /// An unnamed value keeps its number for as long as it lives.
  bool KeepsNumbers = false;
  PipelineRun Run = {};
};

/// A pass execution that may have changed the IR.
struct ChangingExecution {
  PassId By;
  /// Those that it worked on. With none, it may have changed anything.
  std::vector<std::string> Functions = {};
  /// It may know their callers and callees, as the inliner does.
  bool IsInterprocedural = true;
  /// Those functions cannot be shown without the rest of the module.
  bool NeedsModule = true;
  bool IsOnLoop = false;
};

/// Receives the IR before and after the alterations that it takes, which it
/// knows by their index in the list.
struct ExecutionVisitor {
  function_ref<bool(size_t)> Takes;
  /// The two are for readOutput(). Unless the module is needed, other functions
  /// have no bodies in them. It may be called in a child.
  function_ref<void(size_t, const PassId &, StringRef Before, StringRef After,
                    raw_ostream &)>
      Visit;
};

/// Receives the text of a function, or of the globals, before and after a pass
/// execution that changed it. It may be called in a child. It returns whether
/// to go on.
using ChangeVisitor = function_ref<bool(const PassId &, StringRef Before,
                                        StringRef After, raw_ostream &)>;

/// An experiment that tells whether a pass left an analysis stale.
struct Refresh {
  /// Analyses are computed anew at the first point after this pass execution
  /// that allows it.
  unsigned AfterPass;
  /// The run ends after this one. It is its function's analyses that are meant,
  /// or with none, those of every function.
  PassId Until;
  /// Their classes. With none, all that are cached.
  std::vector<std::string> Only = {};
};

struct RefreshedRun {
  PipelineRun Run;
  /// The pass execution just before which they were computed.
  unsigned BeforePass;
  /// The classes of those that were cached then, each after those that it uses.
  std::vector<std::string> Cached;
};

class Pipeline {
public:
  static constexpr unsigned AllPasses = UINT_MAX;

  /// \p M and \p Flags must outlive it. Another `opt` is given \p Text, or else
  /// \p M as LLVM 22 prints it.
  static Expected<std::unique_ptr<Pipeline>> create(Module &M, StringRef Text,
                                                    const OptFlags &Flags,
                                                    StringRef Passes,
                                                    PassLimits Limits);
  virtual ~Pipeline() = default;

  /// Runs the whole pipeline, verifying as it goes.
  virtual PipelineRun runAll() = 0;
  /// Lets the next runAll() begin now, in the background, if that can be done.
  virtual void startAll() {}
  /// In a child that was forked after startAll(): waits for the output of that
  /// run. It counts only if the parent's runAll() is then reached.
  virtual std::optional<std::string> waitAsSibling() { return std::nullopt; }
  /// For a copy on which a failure of the pipeline will not be reported.
  void verifyOnlyAtEnd() { VerifiesEachChange = false; }
  /// Runs the first \p NumPasses executions, and verifies.
  virtual PipelineRun runFirst(unsigned NumPasses) = 0;
  /// The module's text before and after \p Which.
  virtual std::optional<std::pair<std::string, std::string>>
  textAround(const PassId &Which) = 0;
  /// Nothing if that cannot be done.
  virtual std::optional<RefreshedRun> runWithFreshAnalyses(const Refresh &) {
    return std::nullopt;
  }

  /// Runs the whole pipeline on what \p Edit makes of the module, and gives
  /// \p Inspect each pass execution that reports a change. Both are called in
  /// the child, and the output is what \p Inspect wrote. Another `opt` cannot
  /// do this.
  virtual PipelineRun
  runEdited(function_ref<void()> /*Edit*/,
            function_ref<void(const PassId &, raw_ostream &)> /*Inspect*/) {
    return {};
  }

  virtual History follow(StringRef Function) = 0;
  /// The output is what \p Visit wrote. With no \p Functions, the linked LLVM
  /// follows the whole module.
  virtual PipelineRun visitChanges(ArrayRef<std::string> Functions,
                                   ChangeVisitor Visit);
  /// Among the first \p NumPasses executions. Only the index of each is sure to
  /// be filled in.
  virtual std::vector<ChangingExecution> listAlterations(unsigned NumPasses);
  /// Returns what \p Visitor wrote.
  virtual std::string visit(ArrayRef<ChangingExecution> All,
                            const ExecutionVisitor &Visitor);

  virtual Culprit identify(const PassId &Which) = 0;
  /// The pipelines that may run the pass of \p Which alone, as it ran here.
  virtual std::vector<std::string> waysToRunAlone(const PassId &Which) = 0;
  /// The same pipeline with each pass named, as far as that can be had.
  virtual std::string spellOut() = 0;
  /// Whether runFirst() is sure to run the requested executions and no others.
  virtual bool isExact() { return true; }
  /// Whether a listed execution may be nested in another pass, which then went
  /// on to make changes of its own.
  virtual bool mayHideNesting() { return false; }

  const std::string &text() const { return Text; }
  /// For one pass execution.
  ChildLimits limits() const { return Limits; }

protected:
  Pipeline(const OptFlags &Flags, StringRef Text, ChildLimits Limits)
      : Flags(Flags), Text(Text), Limits(Limits) {}

  /// Where one class has several names, they take turns on each function.
  static Culprit identifyAmong(ArrayRef<std::string> Names,
                               const PassId &Which);

  const OptFlags &Flags;
  std::string Text;
  ChildLimits Limits;
  bool VerifiesEachChange = true;
};

// LinkedPipeline.cpp and ExternalPipeline.cpp

Expected<std::unique_ptr<Pipeline>> createLinkedPipeline(Module &M,
                                                         const OptFlags &Flags,
                                                         StringRef Passes,
                                                         ChildLimits Limits);
std::unique_ptr<Pipeline> createExternalPipeline(std::string Input,
                                                 const OptFlags &Flags,
                                                 StringRef Passes,
                                                 ChildLimits Limits);

/// What a pipeline or its `opt` wrote. Null if it cannot be read.
std::unique_ptr<LoadedModule> readOutput(const OptFlags &Flags,
                                         StringRef Output);
/// \p IR as the `opt` of \p Flags reads and prints it.
std::string textFor(const OptFlags &Flags, const LoadedModule &IR);
/// The definition of \p Function in \p Text, a module's, or nothing.
StringRef findDefinition(StringRef Text, StringRef Function);

} // namespace irwhy

#endif
