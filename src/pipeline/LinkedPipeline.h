// A pipeline that the linked LLVM runs, in a fork of this process.

#ifndef IRWHY_PIPELINE_LINKEDPIPELINE_H
#define IRWHY_PIPELINE_LINKEDPIPELINE_H

#include "pipeline/Optimizer.h"
#include "pipeline/PassTracker.h"
#include "pipeline/Pipeline.h"
#include "support/Background.h"
#include <set>

namespace irwhy {

class LinkedPipeline final : public Pipeline {
public:
  LinkedPipeline(Module &M, const OptFlags &Flags, StringRef Text,
                 ChildLimits Limits, std::unique_ptr<Optimizer> Passes)
      : Pipeline(Flags, Text, Limits), M(M), Passes(std::move(Passes)) {}

  PipelineRun runAll() override;
  void startAll() override;
  std::optional<std::string> waitAsSibling() override;
  PipelineRun
  runEdited(function_ref<void()> Edit,
            function_ref<void(const PassId &, raw_ostream &)> Inspect) override;
  History follow(StringRef Function) override;
  Culprit identify(const PassId &Which) override;
  std::vector<std::string> waysToRunAlone(const PassId &Which) override;
  std::string spellOut() override;

  // Checkpoint.cpp
  PipelineRun runFirst(unsigned NumPasses) override;
  /// Unnamed values keep their numbers, so the two differ only where the IR
  /// does.
  std::optional<std::pair<std::string, std::string>>
  textAround(const PassId &Which) override;

  // FreshAnalyses.cpp
  std::optional<RefreshedRun>
  runWithFreshAnalyses(const Refresh &Wanted) override;

  // Changes.cpp
  PipelineRun visitChanges(ArrayRef<std::string> Only,
                           ChangeVisitor Visit) override;

  // Alterations.cpp
  std::vector<ChangingExecution> listAlterations(unsigned NumPasses) override;
  std::string visit(ArrayRef<ChangingExecution> All,
                    const ExecutionVisitor &Visitor) override;

private:
  using HookMaker =
      function_ref<PassTracker::Hooks(const PassLog &, raw_ostream &)>;

  struct StartedRun {
    std::shared_ptr<PassLog> Log = makeSharedWithChild<PassLog>();
    /// Null if it could not be started, for this reason.
    std::unique_ptr<BackgroundChild> Child = nullptr;
    std::string Failure = {};

    PipelineRun wait() const;
    PipelineRun describe(ChildResult Ended) const;
  };

  /// What is wanted of a run that ends after \c Until executions.
  struct Prefix {
    unsigned Until;
    /// The text around the last, and not the bitcode after it.
    bool WantsTexts = false;
    /// If not zero, the checkpoint stops there, and a copy of it goes on.
    unsigned From = 0;
  };

  /// \p HasEnded is asked before each pass execution. \p Finish writes the
  /// output.
  StartedRun
  start(function_ref<bool(PassLog &)> HasEnded, bool VerifyEachChange,
        function_ref<void(PassTracker &, raw_ostream &)> Finish,
        HookMaker MakeHooks = {},
        function_ref<void(const PassLog &, raw_ostream &)> BeforePass = {});
  /// The same, but it ends after \p NumPasses executions, and is waited for.
  PipelineRun run(unsigned NumPasses,
                  function_ref<void(const PassLog &, raw_ostream &)> BeforePass,
                  function_ref<void(PassTracker &, raw_ostream &)> Finish,
                  HookMaker MakeHooks = {});
  PipelineRun runWithHooks(unsigned NumPasses, HookMaker MakeHooks);
  void writeBitcode(PassTracker &Tracker, raw_ostream &Output) const;
  SmallVector<std::string> namesOf(StringRef Class);

  // Checkpoint.cpp
  StartedRun startPrefix(const Prefix &Wanted);
  std::optional<PipelineRun> runFromCheckpoint(const Prefix &Wanted);
  PipelineRun runPrefix(Prefix Wanted);

  Module &M;
  std::unique_ptr<Optimizer> Passes;
  std::optional<StartedRun> Whole, Checkpoint;
  /// What the checkpoint was last asked for.
  std::shared_ptr<Prefix> Request;
  /// Where runFirst() has ended so far.
  std::set<unsigned> Visited = {0};
};

} // namespace irwhy

#endif
