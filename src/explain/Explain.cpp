// The order of the questions. A pass that crashes is at fault whatever the
// input does when it runs. Otherwise the input is judged before any pass is.

#include "explain/Trial.h"
#include "pipeline/PassText.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

static Finding explainFixpoint(const Case &Asked, const PipelineRun &Failed) {
  return {
      .Kind = Code::InstCombineFixpoint,
      .Message =
          formatv("opt would stop with \"did not reach a fixpoint\" in {0}",
                  Asked.Passes->identify(Failed.Last).inWords()),
      .Level = Severity::Warning,
      .Notes =
          {{"that is a self-test for LLVM's developers, which fails on most "
            "real programs. It is no crash, and -O2 turns it off"},
           {"irwhy went on with it turned off"}},
      .Help = "write `instcombine<no-verify-fixpoint>`"};
}

static Report judge(const Case &Asked, const PipelineRun &Whole) {
  std::optional<Finding> NoEntry =
      checkLastingEntry(*Asked.Input.Loaded, Asked.Options.Run.Entry);
  if (NoEntry && Whole.reached())
    return {.Findings = {*NoEntry},
            .Summary = {"inconclusive, because there is no program to run.",
                        "no pass crashed, hung or left invalid IR in " +
                            countOf(Whole.StepsBegun, "pass execution") + "."}};
  if (NoEntry)
    return explainFailure(Asked, Whole);

  progress::show("running the input");
  exec::Outcome Reference =
      Asked.examine(*Asked.Input.Loaded, Asked.Options.Run);
  Report AsRun = judgeLayout(*Asked.Input.Loaded, Asked.Options, Reference)
                     .value_or(exec::judgeRun(Reference));
  AsRun.Program.reset();
  if (!Whole.reached()) {
    Report Failure = explainFailure(Asked, Whole);
    if (AsRun.Answer != Verdict::InputBug)
      return Failure;
    if (Failure.Answer == Verdict::Inconclusive)
      std::swap(Failure, AsRun);
    else
      Failure.Summary.emplace_back(
          "the input also has a mistake of its own, which is "
          "no excuse for the pass.");
    append_range(Failure.Findings, AsRun.Findings);
    return Failure;
  }
  if (AsRun.Answer == Verdict::Ok)
    return checkBehaviour(Asked, Reference, Whole);
  if (Reference.How == exec::Outcome::Ending::Undefined)
    findExploit(Asked, Reference, {}, Whole, AsRun);
  else if (Reference.Problem && Reference.Problem->Kind == Code::StepLimit)
    doubtProgress(Asked, Reference, Whole, AsRun);
  return AsRun;
}

Report runInput(const InputFile &Input, const ExplainOptions &Options) {
  progress::show("running");
  exec::Outcome Run = examineAsGiven(*Input.Loaded, Options, Options.Run);
  Report AsRun = exec::judgeRun(Run);
  Report Result = judgeLayout(*Input.Loaded, Options, Run).value_or(AsRun);
  if (Result.Answer == Verdict::Ok)
    addReservations(Options, Run, Result);
  Result.Program = std::move(AsRun.Program);
  return Result;
}

Expected<Report> explain(const InputFile &Input, const OptFlags &Flags,
                         const ExplainOptions &Options) {
  Case Asked{Input, Flags, Options, nullptr};
  auto Build = [&](StringRef Passes) {
    return Pipeline::create(Input.Loaded->module(), Flags, Passes,
                            Options.Passes)
        .moveInto(Asked.Passes);
  };
  if (Error Failure = Build(Flags.Passes))
    return Failure;
  progress::show("running the passes");
  PipelineRun Whole = Asked.Passes->runAll();

  std::optional<Finding> Fixpoint;
  if (StringRef(Whole.Message).contains("did not reach a fixpoint")) {
    Fixpoint = explainFixpoint(Asked, Whole);
    if (Error Failure = Build(withoutFixpointCheck(Flags.Passes)))
      return Failure;
    Whole = Asked.Passes->runAll();
    // It came from somewhere other than `-passes=`, where it cannot be turned
    // off.
    if (StringRef(Whole.Message).contains("did not reach a fixpoint")) {
      Fixpoint->Notes.pop_back();
      Whole.How = PipelineRun::Ending::Stopped;
    }
  }
  auto Interpret = [&] { return judge(Asked, Whole); };
  Report Result = Options.Test.empty() || !Whole.reached()
                      ? Interpret()
                      : judgeByTest(Asked, Whole, Interpret);
  if (Fixpoint)
    Result.Findings.push_back(*Fixpoint);
  return Result;
}

} // namespace irwhy
