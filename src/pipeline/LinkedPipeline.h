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
  PipelineRun runFirst(unsigned Steps) override;
  /// Unnamed values keep their numbers, so the two differ only where the IR
  /// does.
  std::optional<std::pair<std::string, std::string>>
  textAround(const PassId &Which) override;
  History follow(StringRef Function) override;
  Culprit identify(const PassId &Which) override;
  std::vector<std::string> waysToRunAlone(const PassId &Which) override;
  std::string spellOut() override;

  // FreshAnalyses.cpp
  std::optional<RefreshedRun>
  runWithFreshAnalyses(const Refresh &Wanted) override;

  // Changes.cpp
  PipelineRun visitChanges(ArrayRef<std::string> Only,
                           ChangeVisitor Visit) override;

  // Alterations.cpp
  std::vector<Alteration> listAlterations(unsigned Steps) override;
  std::string visit(ArrayRef<Alteration> All,
                    const AlterationVisitor &Visitor) override;

private:
  using HookMaker =
      function_ref<PassTracker::Hooks(const PassLog &, raw_ostream &)>;

  /// \p HasEnded is asked before each step. \p Finish writes the output.
  PipelineRun
  runUntil(function_ref<bool(const PassLog &)> HasEnded, bool VerifyEachChange,
           function_ref<void(PassTracker &, raw_ostream &)> Finish,
           HookMaker MakeHooks,
           function_ref<void(const PassLog &, raw_ostream &)> BeforePass = {});
  /// The same for a number of \p Steps.
  PipelineRun run(unsigned Steps, bool VerifyEachChange,
                  function_ref<void(const PassLog &, raw_ostream &)> BeforePass,
                  function_ref<void(PassTracker &, raw_ostream &)> Finish,
                  HookMaker MakeHooks = {});
  PipelineRun runWithHooks(unsigned Steps, HookMaker MakeHooks);
  PipelineRun runToBitcode(unsigned Steps, bool VerifyEachChange);
  SmallVector<std::string> namesOf(StringRef Class);

  Module &M;
  std::unique_ptr<Optimizer> Passes;
};

} // namespace irwhy

#endif
