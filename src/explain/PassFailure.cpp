// A pipeline that does not reach its end.

#include "explain/ExplainContext.h"
#include "verdict/FailureOracle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

using PassEnding = PipelineRun::Ending;

/// instcombine's test for a fixpoint stops the pipeline, and is no crash.
static bool isFaultOfPass(const PipelineRun &Failed) {
  return Failed.How != PassEnding::Stopped && Failed.PassesBegun != 0 &&
         !StringRef(Failed.Message).contains("did not reach a fixpoint");
}

/// A pass may fail on what an earlier one broke, and then that one is at fault.
static unsigned findFirstFailure(PassExecutions &Passes) {
  unsigned Last = Passes.size();
  if (!isFaultOfPass(Passes.end().Made) ||
      Passes.at(Last - 1).Made.How != PassEnding::InvalidIR)
    return Last;
  return bisect(0, Last - 1, [&](unsigned NumPasses) {
    return !Passes.at(NumPasses).exists();
  });
}

static Diagnosis explainStop(const PassExecutions &Passes,
                             const PipelineRun &Failed) {
  std::string Where = Failed.PassesBegun
                          ? "in " + Passes.identify(Failed.Last).inWords()
                          : "before its first pass";
  std::string Why = StringRef(Failed.Message).trim().str();
  if (Why.empty())
    Why = "it " + Failed.Child.describeEnd();
  return Diagnosis::inconclusive(
      Reason::PipelineStopped,
      {{.Kind = Code::PipelineStopped,
        .Message = formatv("the pipeline stopped {0}: {1}", Where, Why),
        .Level = Severity::Warning}});
}

Diagnosis explainFailure(const ExplainContext &Context) {
  PassExecutions &Passes = *Context.Passes;
  unsigned NumPasses = findFirstFailure(Passes);
  const PipelineRun &Failed = Passes.at(NumPasses).Made;
  if (!isFaultOfPass(Failed))
    return explainStop(Passes, Failed);

  FailureOracle Oracle(Context.source(), Failed,
                       Passes.pipeline(Failed.Last.File).limits());
  // The pipeline got as far as this pass, and with valid IR.
  Diagnosis Result = confirmExecution(
      Context, Passes, Oracle,
      {NumPasses, {Refinement::Holds}, Oracle.check(Passes.at(NumPasses))});

  auto IsShownBy = [&](const ChildResult &Opt) {
    return Oracle.isShownBy(Opt);
  };
  CommandCheck Check{IsShownBy, effectOf(Failed), {"-disable-output"}};
  if (Failed.How == PassEnding::InvalidIR)
    Check.Flags.insert(Check.Flags.begin(), "-verify-each");
  Result.Reproduce = reproduce(Context, Passes, NumPasses, Check);
  return Result;
}

} // namespace irwhy
