// One execution of a pass, as something that Confirmation can experiment on.

#include "explain/ExplainContext.h"
#include "explain/Listing.h"
#include "pipeline/Optimizer.h"
#include "pipeline/Preconditions.h"
#include "verdict/StaleAnalysis.h"
#include "verdict/Suspects.h"

using namespace llvm;

namespace irwhy {

std::vector<std::string> findChangeBy(const PassExecutions &Passes,
                                      const PassId &Which, Culprit &Pass) {
  auto Texts = Passes.pipeline(Which.File).textAround(Which);
  if (!Texts)
    return {};
  Change Found = findChange(Listing(Texts->first), Listing(Texts->second));
  if (Pass.Function.empty())
    Pass.Function = Found.Only;
  return std::move(Found.Diff);
}

namespace {

class PassExecution final : public Transformation {
public:
  PassExecution(const LoadedModule &Input, PassExecutions &Passes,
                unsigned Position);

  const Version &source() override { return Passes.at(Position - 1); }
  const Version &target() override { return Passes.at(Position); }
  std::optional<Culprit> pass() override { return Pass; }
  std::vector<std::string> diff() override { return Diff; }
  std::optional<Finding> findUnmetPrecondition() override;
  bool mayChangeInternals() override;
  bool isExact() override;

  bool hasAnnotation(const AnnotationFilter &Among) override;
  bool failsAgain(Scope How, const AnnotationFilter &Withheld,
                  RefinementOracle &Oracle) override;
  Suspects findSuspects(const AnnotationFilter &Among,
                        RefinementOracle &Oracle) override;
  std::optional<StaleCause> findStaleCause(RefinementOracle &Oracle) override;

private:
  Pipeline &pipeline() const { return Passes.pipeline(Which.File); }

  const LoadedModule &Input;
  PassExecutions &Passes;
  /// Its place in the pipeline, counted from 1.
  unsigned Position;
  PassId Which;
  Culprit Pass;
  std::vector<std::string> Diff;
  /// The pipeline with which it was last seen to fail alone.
  std::optional<std::string> FailingPipeline;
};

PassExecution::PassExecution(const LoadedModule &Input, PassExecutions &Passes,
                             unsigned Position)
    : Input(Input), Passes(Passes), Position(Position),
      Which(target().Made.Last), Pass(Passes.identify(Which)) {
  if (target().exists() || target().Made.How == PipelineRun::Ending::InvalidIR)
    Diff = findChangeBy(Passes, Which, Pass);
}

std::optional<Finding> PassExecution::findUnmetPrecondition() {
  std::unique_ptr<LoadedModule> IR = source().loadFile(Which.File);
  const Function *F = IR ? IR->module().getFunction(Which.Function) : nullptr;
  return F ? irwhy::findUnmetPrecondition(Pass.Pass, *F, Passes.text())
           : std::nullopt;
}

bool PassExecution::mayChangeInternals() {
  return Which.Function.empty() || Pass.Pass.starts_with("attributor");
}

bool PassExecution::isExact() {
  if (target().exists())
    return pipeline().isExact() || Passes.size() == 1;
  // The log says which pass was running, but not whether another had called it.
  return !pipeline().mayHideNesting() || !isPassName(Pass.Pass);
}

bool PassExecution::hasAnnotation(const AnnotationFilter &Among) {
  return Among && any_of(AnnotatedProgram(source()).annotations(), Among);
}

bool PassExecution::failsAgain(Scope How, const AnnotationFilter &Withheld,
                               RefinementOracle &Oracle) {
  Version Start = How == Scope::PassAlone ? source() : Passes.input();
  if (Withheld) {
    AnnotatedProgram Copy(Start);
    ArrayRef<Annotation> All = Copy.annotations();
    Version Without = std::move(Copy).withhold(
        [&](size_t Index) { return Withheld(All[Index]); });
    // Taking away something unknown may itself have changed the program.
    if (!Oracle.check(Without).holds())
      return false;
    Start = std::move(Without);
  }
  if (!Start.exists())
    return false;
  if (How == Scope::WholePipeline)
    return Oracle.check(Start.optimized(Passes.text(), Passes.limits()))
        .fails();

  for (std::string &Alone : pipeline().waysToRunAlone(Which)) {
    if (Oracle.check(Start.optimized(Alone, Passes.limits(), Which.File))
            .fails()) {
      FailingPipeline = std::move(Alone);
      return true;
    }
  }
  return false;
}

Suspects PassExecution::findSuspects(const AnnotationFilter &Among,
                                     RefinementOracle &Oracle) {
  auto Holds = [&](const Version &Tgt) { return Oracle.check(Tgt).holds(); };
  // Those of the input have lines that the user can go to.
  if (!Holds(Passes.end()))
    if (auto Found = irwhy::findSuspects(Passes, Input, Among, Holds))
      return std::move(*Found);

  // Otherwise an earlier pass has added them.
  AnnotatedProgram Before(source());
  auto RunAlone = [&](const Version &From) {
    return From.optimized(*FailingPipeline, Passes.limits(), Which.File);
  };
  if (FailingPipeline)
    if (auto Found =
            irwhy::findSuspects(source(), Before, RunAlone, Among, Holds))
      return std::move(*Found);
  return listSuspects(Before, Among);
}

std::optional<StaleCause>
PassExecution::findStaleCause(RefinementOracle &Oracle) {
  std::optional<StaleAnalysis> Stale = findStaleAnalysis(Passes, Which, Oracle);
  if (!Stale)
    return std::nullopt;
  Culprit Earlier = Passes.identify(Stale->LeftBy);
  std::vector<std::string> Change =
      findChangeBy(Passes, Stale->LeftBy, Earlier);
  return StaleCause{std::move(Earlier), std::move(Change),
                    std::move(Stale->Classes)};
}

} // namespace

Diagnosis changedByFlagsAlone() {
  return Diagnosis::inconclusive(
      Reason::PassNotIsolated,
      {{.Kind = Code::NotCompared,
        .Message = "the flags alone change the program, with no pass run",
        .Level = Severity::Warning}});
}

Diagnosis confirmExecution(const ExplainContext &Context,
                           PassExecutions &Passes, RefinementOracle &Oracle,
                           const Boundary &Found) {
  PassExecution Suspect(Context.source(), Passes, Found.Steps);
  return confirm(Suspect, Oracle, Found.Before, Found.After);
}

} // namespace irwhy
