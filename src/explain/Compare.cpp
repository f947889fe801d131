// `irwhy compare`: does the target refine the source, with no pipeline between
// them?

#include "explain/Compare.h"
#include "ir/Print.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "verdict/Suspects.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy {
namespace {

/// Whatever made the second file cannot be run again. So nothing can be
/// withheld from it, and any unchecked annotation stands in the way of an
/// accusation.
class GivenPair final : public Transformation {
public:
  GivenPair(const LoadedModule &Src, Version Tgt, bool IsFunctionPass = false)
      : Src(Version::given(Src)), Tgt(std::move(Tgt)),
        IsFunctionPass(IsFunctionPass) {}

  /// What the function that differs lacks in the source; see ir/Incomplete.h.
  std::string Lacking;

  const Version &source() override { return Src; }
  const Version &target() override { return Tgt; }
  std::optional<Culprit> pass() override { return std::nullopt; }
  std::vector<std::string> diff() override { return {}; }
  std::optional<Finding> findUnmetPrecondition() override { return {}; }
  std::optional<Diagnosis> findOtherCause(RefinementOracle &) override {
    if (Lacking.empty())
      return std::nullopt;
    return Diagnosis::inconclusive(Reason::IncompleteIR, {}, Lacking);
  }
  bool mayChangeInternals() override { return !IsFunctionPass; }
  bool isExact() override { return true; }

  bool hasAnnotation(const AnnotationFilter &Filter) override {
    return Filter && any_of(list().annotations(), withoutNames(Filter));
  }
  bool failsAgain(Scope, const AnnotationFilter &Withheld,
                  RefinementOracle &) override {
    return !Withheld;
  }
  Suspects findSuspects(const AnnotationFilter &Among,
                        RefinementOracle &) override {
    return listSuspects(list(), withoutNames(Among));
  }
  std::optional<StaleCause> findStaleCause(RefinementOracle &) override {
    return std::nullopt;
  }

private:
  AnnotatedProgram list() const { return {Src.Given, *Src.Given}; }
  /// The names of library functions are left out, since the counterexample was
  /// already tried with other results of those functions.
  static AnnotationFilter withoutNames(const AnnotationFilter &Filter) {
    return [&](const Annotation &Each) {
      return mayBeFalse(Each) && Filter(Each);
    };
  }

  Version Src, Tgt;
  bool IsFunctionPass;
};

/// The target must pass the verifier, as its source has.
class VerifierOracle final : public RefinementOracle {
public:
  explicit VerifierOracle(const InputFile &Invalid) : Invalid(Invalid) {}

  OracleResult check(const Version &Tgt) override {
    return {Tgt.Given == Invalid.Loaded.get() ? Refinement::Fails
                                              : Refinement::Holds};
  }
  std::optional<Diagnosis> checkSource() override { return std::nullopt; }
  AnnotationFilter findUnchecked(const Version &,
                                 const OracleResult &) override {
    return nullptr;
  }
  Symptom describe(const Version &, const OracleResult &,
                   const std::optional<Culprit> &) override {
    return {Verdict::InvalidIR, Invalid.Findings};
  }

private:
  const InputFile &Invalid;
};

} // namespace

ComparisonOptions comparisonOptions(const ExplainOptions &Options) {
  return {.Functions = Options.Functions,
          .Inputs = Options.Inputs,
          .Limit = Options.Run.Limit,
          .Harness = {Options.Unchecked, Options.Semantics},
          .SolverEffort = Options.SolverEffort,
          .AcceptsAlwaysUndefined = Options.AsksOnlyAboutPasses,
          .MaxAccusations = Options.MaxFaults};
}

void emitTest(const ExplainOptions &Options, FunctionOracle &Oracle,
              const Version &Tgt, Diagnosis &Result) {
  if (Options.TestFile.empty())
    return;
  Expected<std::string> Program = Oracle.writeTest(Tgt);
  if (Error Failure = !Program ? Program.takeError()
                               : writeFile(Options.TestFile, *Program))
    Result.WhyNoTest = toString(std::move(Failure));
  else
    Result.Shown->TestFile = Options.TestFile;
}

static Diagnosis compareModules(const InputFile &Source,
                                const LoadedModule &Tgt,
                                const ExplainOptions &Given,
                                const PairOrigin &Origin) {
  const LoadedModule &Src = *Source.Loaded;
  ComparisonOptions Options = comparisonOptions(Given);
  Options.AcceptsAlwaysUndefined = true;
  Options.Peers = Origin.Peers;
  if (Origin.IsFunctionPass)
    Options.ForInternals = ComparisonOptions::Internals::Alone;
  Options.SoFar = Given.SoFar.get();
  if (Origin.Peers == 1)
    progress::show("finding the functions that have changed");
  ModuleComparison Comparison(Src, Tgt, Options);
  GivenPair Pair(Src, Version::given(Tgt), Origin.IsFunctionPass);
  while (Counterexample *Wrong = Comparison.next()) {
    Pair.Lacking =
        Source.Assumed.Lacking.lookup(operandName(Wrong->Checker.Root));
    FunctionOracle Oracle(*Wrong, Options.Harness);
    // The source refines itself.
    Diagnosis Result =
        confirm(Pair, Oracle, {Refinement::Holds}, Oracle.firstResult());
    if (Result.accuses()) {
      Given.SoFar->noteVerdict(Result);
      if (!Comparison.hasAccused())
        emitTest(Given, Oracle, Pair.target(), Result);
    }
    Comparison.record(std::move(Result));
  }
  Diagnosis Result = Comparison.summarize().diagnose();
  Result.Covered.HasChecksOff = !Given.Unchecked.empty();
  return Result;
}

Expected<Diagnosis> compareInputs(const InputFile &Src, const InputFile &Tgt,
                                  const ExplainOptions &Options,
                                  const PairOrigin &Origin) {
  if (!Tgt.isValid()) {
    GivenPair Pair(*Src.Loaded, Version::given(*Tgt.Loaded));
    VerifierOracle Oracle(Tgt);
    return confirm(Pair, Oracle, Oracle.check(Pair.source()),
                   Oracle.check(Pair.target()));
  }
  if (Src.Loaded->module().getDataLayout() !=
      Tgt.Loaded->module().getDataLayout())
    return badUsage("the two files have different data layouts, so no memory "
                    "means the same to both",
                    "give both the same `target datalayout`");
  return compareModules(Src, *Tgt.Loaded, Options, Origin);
}

} // namespace irwhy
