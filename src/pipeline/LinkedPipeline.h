// A pipeline that the linked LLVM runs, in a fork of this process.

#ifndef IRWHY_PIPELINE_LINKEDPIPELINE_H
#define IRWHY_PIPELINE_LINKEDPIPELINE_H

#include "pipeline/Optimizer.h"
#include "pipeline/PassTracker.h"
#include "pipeline/Pipeline.h"

namespace irwhy {

class LinkedPipeline final : public Pipeline {
public:
  LinkedPipeline(Module &M, const OptFlags &Flags, StringRef Text,
                 ChildLimits Limits, std::unique_ptr<Optimizer> Passes)
      : Pipeline(Flags, Text, Limits), M(M), Passes(std::move(Passes)) {}

  PipelineRun runAll() override;
  PipelineRun runFirst(unsigned NumPasses) override;
  /// Unnamed values keep their numbers, so the two differ only where the IR
  /// does.
  std::optional<std::pair<std::string, std::string>>
  textAround(const PassId &Which) override;
  PipelineRun
  runEdited(function_ref<void()> Edit,
            function_ref<void(const PassId &, raw_ostream &)> Inspect) override;
  History follow(StringRef Function) override;
  Culprit identify(const PassId &Which) override;
  std::vector<std::string> waysToRunAlone(const PassId &Which) override;
  std::string spellOut() override;

  // FreshAnalyses.cpp
  std::optional<RefreshedRun>
  runWithFreshAnalyses(const Refresh &Request) override;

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

  /// \p HasEnded is asked before each pass execution. \p Finish writes the
  /// output.
  PipelineRun
  runUntil(function_ref<bool(const PassLog &)> HasEnded, bool VerifyEachChange,
           function_ref<void(PassTracker &, raw_ostream &)> Finish,
           HookMaker MakeHooks,
           function_ref<void(const PassLog &, raw_ostream &)> BeforePass = {});
  /// The same, but it ends after \p NumPasses executions.
  PipelineRun run(unsigned NumPasses, bool VerifyEachChange,
                  function_ref<void(const PassLog &, raw_ostream &)> BeforePass,
                  function_ref<void(PassTracker &, raw_ostream &)> Finish,
                  HookMaker MakeHooks = {});
  PipelineRun runWithHooks(unsigned NumPasses, HookMaker MakeHooks);
  PipelineRun runToBitcode(unsigned NumPasses, bool VerifyEachChange);
  SmallVector<std::string> namesOf(StringRef Class);

  Module &M;
  std::unique_ptr<Optimizer> Passes;
};

} // namespace irwhy

#endif
