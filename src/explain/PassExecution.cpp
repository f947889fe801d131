// One execution of a pass, as something that Confirmation can experiment on.

#include "explain/ExplainContext.h"
#include "explain/Listing.h"
#include "pipeline/Optimizer.h"
#include "pipeline/Preconditions.h"
#include "pipeline/ValueNames.h"
#include "verdict/RedefinedBuiltins.h"
#include "verdict/StaleAnalysis.h"
#include "verdict/Suspects.h"

using namespace llvm;

namespace irwhy {

/// The module as text, before and after a pass execution.
using TextsAround = std::optional<std::pair<std::string, std::string>>;

/// For a module pass that changed just one function, also names that function
/// in \p Pass.
static std::vector<std::string> diffOf(const TextsAround &Texts,
                                       Culprit &Pass) {
  if (!Texts)
    return {};
  Change Found = findChange(Listing(Texts->first), Listing(Texts->second));
  if (Pass.Function.empty())
    Pass.Function = Found.Only;
  return std::move(Found.Diff);
}

std::vector<std::string> findChangeBy(const PassExecutions &Passes,
                                      const PassId &Which, Culprit &Pass) {
  return diffOf(Passes.pipeline(Which.File).textAround(Which), Pass);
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
  std::optional<DiffSides> sidesOfDiff() override;
  std::optional<Finding> findUnmetPrecondition() override;
  std::vector<Finding>
  findExploitedBuiltins(RefinementOracle &Oracle) override {
    return irwhy::findExploitedBuiltins(Passes, Input, Oracle);
  }
  bool mayChangeInternals() override;
  bool isExact() override;

  bool hasAnnotation(const AnnotationFilter &Among) override;
  bool failsAgain(Scope How, const AnnotationFilter &Withheld,
                  RefinementOracle &Oracle) override;
  Suspects findSuspects(const AnnotationFilter &Among,
                        RefinementOracle &Oracle) override;
  std::optional<StaleCause> findStaleCause(RefinementOracle &Oracle) override;

  /// For the verifier's complaint. Invalid IR cannot be loaded and given the
  /// names of the diff, so the quoted text is changed.
  void renumberAsInDiff(Finding &Problem);

private:
  Pipeline &pipeline() const { return Passes.pipeline(Which.File); }

  const LoadedModule &Input;
  PassExecutions &Passes;
  /// Its place in the pipeline, counted from 1.
  unsigned Position;
  PassId Which;
  Culprit Pass;
  TextsAround Texts;
  std::vector<std::string> Diff;
  /// The pipeline with which it was last seen to fail alone.
  std::optional<std::string> FailingPipeline;
};

PassExecution::PassExecution(const LoadedModule &Input, PassExecutions &Passes,
                             unsigned Position)
    : Input(Input), Passes(Passes), Position(Position),
      Which(target().Made.Last), Pass(Passes.identify(Which)) {
  if (target().exists() || target().Made.How == PipelineRun::Ending::InvalidIR)
    Texts = pipeline().textAround(Which);
  Diff = diffOf(Texts, Pass);
}

std::optional<DiffSides> PassExecution::sidesOfDiff() {
  if (!Texts || !target().exists())
    return std::nullopt;
  DiffSides Sides{source().loadCopy(), target().loadCopy()};
  if (!Sides.Before || !Sides.After)
    return std::nullopt;
  // The diff of another `opt` has the numbers that each side has anyway.
  if (!source().Flags->Opt) {
    adoptNames(Sides.Before->module(), Texts->first);
    adoptNames(Sides.After->module(), Texts->second);
  }
  return Sides;
}

void PassExecution::renumberAsInDiff(Finding &Problem) {
  if (!Texts || Pass.Function.empty() || source().Flags->Opt)
    return;
  StringRef Definition = findDefinition(Texts->second, Pass.Function);
  for (Note &Each : Problem.Notes)
    Each.Message = renumbered(Each.Message, Definition);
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
  Diagnosis Result = confirm(Suspect, Oracle, Found.Before, Found.After);
  if (Result.is(Verdict::InvalidIR) && !Result.Stale)
    Suspect.renumberAsInDiff(Result.Findings.front());
  if (Result.accuses())
    Context.Options.SoFar->noteVerdict(Result);
  return Result;
}

} // namespace irwhy
