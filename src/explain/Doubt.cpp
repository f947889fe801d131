// The optimizer believes more than any run can check. A program that breaks
// such a promise runs clean, and an innocent pass would then be blamed.

#include "explain/Trial.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

static std::string describeChange(const Culprit &Pass, const Trial &After) {
  return formatv("after {0}, the program {1}", Pass.inWords(), After.Change);
}

static std::optional<Finding>
findSuspectsBy(Court &Hearing, function_ref<bool(Scrutiny)> IsCandidate) {
  return findSuspects(Hearing.Asked, IsCandidate, [&](const LoadedModule &IR) {
    return Hearing.tryModule(&IR).Result == Standing::Right;
  });
}

Report doubtResult(Court &Hearing, const Step &Which, const Trial &After) {
  Culprit Pass = Hearing.Asked.Passes->identify(Which);
  Report Result;
  if (After.Result == Standing::Open) {
    Result.Findings = {Hearing.recorded().Decided->Choice};
    Result.Findings.front().Notes.push_back({describeChange(Pass, After)});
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
            findSuspectsBy(Hearing, [](Scrutiny) { return true; }))
      Result.Findings.push_back(*Suspects);
  return Result;
}

std::optional<Report> doubtChecks(Court &Hearing, const Step &Which,
                                  const Trial &After) {
  const Case &Asked = Hearing.Asked;
  if (Asked.Options.Unchecked.empty())
    return std::nullopt;
  exec::Outcome Strict =
      examineAsGiven(*Asked.Input.Loaded, ExplainOptions(), Asked.Options.Run);
  if (Strict.finished())
    return std::nullopt;
  Report Result{.Findings = {*Strict.Problem},
                .Summary = {"inconclusive, because a mistake whose check is "
                            "turned off may be the cause."},
                .Pass = Asked.Passes->identify(Which)};
  Result.Findings.front().Level = Severity::Warning;
  Result.Summary.push_back(describeChange(*Result.Pass, After) + ".");
  return Result;
}

static bool restsOnPromises(Court &Hearing, const Step &Which,
                            function_ref<bool(Scrutiny)> IsDoubted) {
  const Case &Asked = Hearing.Asked;
  auto Withdraw = [&](const Snapshot &Taken) {
    bool Any = false;
    for (const Claim &Each : listClaims(Taken.IR->module())) {
      if (IsDoubted(Each.Checked)) {
        Each.Withdraw();
        Any = true;
      }
    }
    return Any;
  };
  auto GoesWrong = [&](const Snapshot &Taken, StringRef Passes) {
    return Hearing.tryModule(Asked.optimize(*Taken.IR, Passes).IR.get())
               .Result == Standing::Wrong;
  };

  Snapshot Kept = Asked.after(Which.Index), Dropped = Asked.after(Which.Index);
  if (!Kept.IR || !Dropped.IR)
    return true;
  if (!Withdraw(Dropped))
    return false;
  bool FailsAlone = false;
  for (const std::string &Alone : Asked.Passes->waysToRunAlone(Which)) {
    if (GoesWrong(Dropped, Alone))
      return false;
    FailsAlone |= GoesWrong(Kept, Alone);
  }
  if (FailsAlone)
    return true;
  Snapshot Start = Asked.after(0);
  return !Start.IR ||
         (Withdraw(Start) && !GoesWrong(Start, Asked.Passes->text()));
}

std::optional<Report> doubtPromises(Court &Hearing, const Step &Which,
                                    const Trial &After) {
  bool UsesEndedObject =
      After.Problem && is_contained({Code::UseAfterFree, Code::UseAfterReturn,
                                     Code::UseOutsideLifetime},
                                    After.Problem->Kind);
  auto IsDoubted = [&](Scrutiny Checked) {
    return Checked == Scrutiny::Partial ||
           (Checked == Scrutiny::AtOnePoint && UsesEndedObject) ||
           (Checked == Scrutiny::OfPointers && Hearing.Reference.HadBlindSpots);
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
       .Message = describeChange(*Result.Pass, After),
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
  Snapshot End = takeSnapshot(Whole);
  if (!End.IR || GoesOn(*End.IR))
    return;
  std::optional<Finding> Suspects = findSuspects(
      Asked,
      [&](Scrutiny Checked) {
        return Endless.NeverEnds || Checked == Scrutiny::OfProgress;
      },
      GoesOn);
  if (!Suspects)
    return;
  Result.Findings.push_back(*Suspects);
  Result.Summary.emplace_back("the optimized program soon stops, so a pass may "
                              "have deleted a loop that never ends.");
}

} // namespace irwhy
