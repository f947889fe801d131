// The optimizer believes more than any run can check. A program that breaks
// such a promise runs clean, and an innocent pass would then be blamed.

#include "explain/Trial.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

static std::string describeChange(const Court &Hearing, const Culprit &Pass,
                                  const Trial &After) {
  return Hearing.after(Pass) + " " + After.Change;
}

static std::optional<Finding>
findSuspectsBy(Court &Hearing, function_ref<bool(const Claim &)> IsCandidate) {
  return findSuspects(Hearing.Asked, IsCandidate, [&](const LoadedModule &IR) {
    return Hearing.tryModule(&IR).Result == Standing::Right;
  });
}

Report doubtResult(ProgramCourt &Hearing, const Step &Which,
                   const Trial &After) {
  Culprit Pass = Hearing.Asked.Passes->identify(Which);
  Report Result;
  if (After.Result == Standing::Open) {
    Result.Findings = {Hearing.recorded().Decided->Choice};
    Result.Findings.front().Notes.push_back(
        {describeChange(Hearing, Pass, After)});
    Result.Summary = {
        "inconclusive, because the input may allow both behaviours."};
  } else {
    Result.Findings = {After.Problem.value_or(
        Finding{.Kind = Code::PossiblyUndef,
                .Message = "the results cannot be compared"})};
    Result.Summary = {
        "inconclusive, because the optimized program cannot be checked.",
        formatv("the input ends after {0}; the trouble starts with {1}.",
                countOf(Hearing.Reference.Steps, "step"), Pass.inWords())};
  }
  Result.Findings.front().Level = Severity::Warning;

  // Where the optimized program merely cannot be run, nothing has changed.
  if (Result.Findings.front().Kind != Code::Unsupported)
    if (std::optional<Finding> Suspects =
            findSuspectsBy(Hearing, [](const Claim &) { return true; }))
      Result.Findings.push_back(*Suspects);
  return Result;
}

std::optional<Report> doubtChecks(Court &Hearing, const Step &Which,
                                  const Trial &After) {
  const Case &Asked = Hearing.Asked;
  if (Asked.Options.Unchecked.empty())
    return std::nullopt;
  ExplainOptions AllChecks;
  AllChecks.Follows = Asked.Options.Follows;
  exec::Outcome Strict =
      examineAsGiven(*Asked.Input.Loaded, AllChecks, Asked.Options.Run);
  if (Strict.finished())
    return std::nullopt;
  Report Result{.Findings = {*Strict.Problem},
                .Summary = {"inconclusive, because a mistake whose check is "
                            "turned off may be the cause."},
                .Pass = Asked.Passes->identify(Which)};
  Result.Findings.front().Level = Severity::Warning;
  Result.Summary.push_back(describeChange(Hearing, *Result.Pass, After) + ".");
  return Result;
}

namespace {

/// The module after some steps, as it is or with some claims withdrawn.
class Exhibit {
public:
  Exhibit(Court &Hearing, unsigned Steps)
      : Hearing(Hearing), Taken(Hearing.Asked.after(Steps)) {
    if (Taken.IR && Hearing.Asked.Flags.Opt)
      Text = Taken.IR->asGiven();
  }

  explicit operator bool() const { return bool(Taken.IR); }

  /// Returns whether there were any.
  bool withdraw(function_ref<bool(const Claim &)> IsDoubted) {
    std::vector<Claim> Claims = listClaims(Taken.IR->module());
    erase_if(Claims, std::not_fn(IsDoubted));
    Text = Text.empty() ? "" : withdrawInText(Text, Claims);
    for (const Claim &Each : Claims)
      Each.Withdraw();
    return !Claims.empty();
  }
  bool goesWrongUnder(StringRef Passes) const {
    return Hearing
               .tryModule(
                   Hearing.Asked.optimize(*Taken.IR, Text, Passes).IR.get())
               .Result == Standing::Wrong;
  }

private:
  Court &Hearing;
  Snapshot Taken;
  /// For another release's opt.
  std::string Text;
};

} // namespace

std::optional<Report> doubtStep(Court &Hearing, const Step &Which,
                                const Trial &After) {
  Pipeline &Passes = *Hearing.Asked.Passes;
  if (Passes.isExact() || Hearing.Whole.StepsBegun == 1)
    return std::nullopt;
  if (Exhibit Before(Hearing, Which.Index);
      Before && any_of(Passes.waysToRunAlone(Which), [&](StringRef Alone) {
        return Before.goesWrongUnder(Alone);
      }))
    return std::nullopt;
  Culprit Pass = Passes.identify(Which);
  return Report{
      .Findings =
          {{.Kind = Code::NotCompared,
            .Message = describeChange(Hearing, Pass, After),
            .Level = Severity::Warning,
            .Notes = {{"this opt cannot be stopped just there, and the pass "
                       "was not seen to go wrong when run alone"}}}},
      .Summary = {"inconclusive, because the pipeline goes wrong, but perhaps "
                  "in another pass."},
      .Pass = Pass};
}

static bool restsOnPromises(Court &Hearing, const Step &Which,
                            function_ref<bool(const Claim &)> IsDoubted) {
  Exhibit Dropped(Hearing, Which.Index);
  if (!Dropped)
    return true;
  if (!Dropped.withdraw(IsDoubted))
    return false;
  Exhibit Kept(Hearing, Which.Index);
  bool FailsAlone = false;
  for (const std::string &Alone : Hearing.Asked.Passes->waysToRunAlone(Which)) {
    if (Dropped.goesWrongUnder(Alone))
      return false;
    FailsAlone |= Kept && Kept.goesWrongUnder(Alone);
  }
  if (FailsAlone)
    return true;
  Exhibit Start(Hearing, 0);
  return !Start || (Start.withdraw(IsDoubted) &&
                    !Start.goesWrongUnder(Hearing.Asked.Passes->text()));
}

std::optional<Report> doubtPromises(Court &Hearing, const Step &Which,
                                    const Trial &After) {
  auto IsDoubted = [&](const Claim &Made) {
    return Hearing.isDoubted(Made, After);
  };
  if (!restsOnPromises(Hearing, Which, IsDoubted))
    return std::nullopt;

  Report Result{
      .Summary =
          {"inconclusive, because a false promise in the IR may be the cause."},
      .Pass = Hearing.Asked.Passes->identify(Which)};
  if (std::optional<Finding> Suspects = findSuspectsBy(Hearing, IsDoubted))
    Result.Findings.push_back(*Suspects);
  Result.Findings.push_back(
      {.Kind = Code::UncheckedPromise,
       .Message = describeChange(Hearing, *Result.Pass, After),
       .Level = Severity::Warning,
       .Notes = {{"that does not happen without the promises that a run cannot "
                  "check in full"}}});
  return Result;
}

void doubtProgress(const Case &Asked, const exec::Outcome &Endless,
                   const PipelineRun &Whole, Report &Result) {
  constexpr uint64_t ShortRun = 50'000'000;
  exec::RunOptions Briefly = Asked.Options.Run;
  Briefly.Limit.Steps = std::min(Briefly.Limit.Steps, ShortRun);
  auto GoesOn = [&](const LoadedModule &IR) {
    return Asked.examine(IR, Briefly).How == exec::Outcome::Ending::GaveUp;
  };
  Snapshot End = takeSnapshot(Asked.Flags, Whole);
  if (!End.IR || GoesOn(*End.IR))
    return;
  std::optional<Finding> Suspects = findSuspects(
      Asked,
      [&](const Claim &Made) {
        return Endless.NeverEnds || Made.Checked == Scrutiny::OfProgress;
      },
      GoesOn);
  if (!Suspects)
    return;
  Result.Findings.push_back(*Suspects);
  Result.Summary.emplace_back("the optimized program soon stops, so a pass may "
                              "have deleted a loop that never ends.");
}

} // namespace irwhy
