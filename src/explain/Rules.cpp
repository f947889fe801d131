// What is found without a run, beside what a run does or in place of one.

#include "check/Check.h"
#include "explain/ExplainContext.h"
#include "explain/removed/RemovedChecks.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy {

static std::vector<Finding> findAll(const LoadedModule &IR,
                                    const ExplainOptions &Options) {
  std::vector<Finding> All;
  for (CheckFinding &Each : runChecks(IR, {.Unchecked = Options.Unchecked,
                                           .Functions = Options.Functions}))
    All.push_back(std::move(Each.Problem));
  return All;
}

static bool isWarning(const Finding &Each) {
  return Each.Level == Severity::Warning;
}

std::vector<Finding> findStaticMistakes(const LoadedModule &IR,
                                        const ExplainOptions &Options) {
  std::vector<Finding> Mistakes = findAll(IR, Options);
  erase_if(Mistakes, isWarning);
  return Mistakes;
}

/// A run and a rule may word one mistake differently.
static bool isAlreadyIn(const Diagnosis &Result, const Finding &New) {
  return any_of(Result.Findings, [&](const Finding &Old) {
    return Old.Kind == New.Kind &&
           (!Old.Where || !New.Where || Old.Kind == Code::MissingDataLayout ||
            (Old.Where->Function == New.Where->Function &&
             Old.Where->Line == New.Where->Line));
  });
}

static const std::vector<Finding> &findOnce(ExplainContext &Context) {
  if (!Context.FoundWithoutRun) {
    progress::show("checking the input without a run");
    verbose::Question Logged("what does `check` find?");
    Context.FoundWithoutRun = findAll(Context.source(), Context.Options);
    Logged.answer(countOf(Context.FoundWithoutRun->size(), "finding"));
  }
  return *Context.FoundWithoutRun;
}

void noteStaticMistake(ExplainContext &Context) {
  if (Context.Options.AsksOnlyAboutPasses)
    return;
  if (ArrayRef Found = findOnce(Context);
      !Found.empty() && !isWarning(Found.front()))
    Context.Options.SoFar->noteVerdict(
        Diagnosis::inputBug({Found.front()}, Evidence::Static));
}

Diagnosis applyRules(ExplainContext &Context, Diagnosis SoFar, bool WasRun) {
  Context.Options.SoFar->noteVerdict(SoFar);
  if (Context.Options.AsksOnlyAboutPasses)
    return SoFar;
  std::vector<Finding> Found = findOnce(Context);

  // A mistake that a complete run never reached did not affect that run.
  bool ErrorsDecide = !SoFar.findsFault() && !WasRun;
  if (auto Warnings = find_if(Found, isWarning);
      ErrorsDecide && Warnings != Found.begin()) {
    Diagnosis Mistakes =
        Diagnosis::inputBug({Found.begin(), Warnings}, Evidence::Static);
    Mistakes.Functions = std::move(SoFar.Functions);
    SoFar = std::move(Mistakes);
    Found.erase(Found.begin(), Warnings);
  }

  for (Finding &Each : Found)
    if (WasRun || SoFar.is(Verdict::InputBug))
      Each.Level = Severity::Warning;
  erase_if(Found, [&](const Finding &Each) {
    return isAlreadyIn(SoFar, Each) ||
           (isWarning(Each) && !Context.Options.ShowsWarnings);
  });
  constexpr size_t MaxShown = 5;
  if (Found.size() > MaxShown)
    Found[MaxShown - 1].Notes.push_back(
        {"`irwhy check` lists " +
         countOf(Found.size() - MaxShown, "more finding")});
  append_range(SoFar.Findings, ArrayRef(Found).take_front(MaxShown));

  Context.Options.SoFar->noteVerdict(SoFar);

  // A pass that is at fault may fold a test for no good reason.
  if (!SoFar.accuses())
    append_range(SoFar.Findings, findRemovedChecks(Context));
  return SoFar;
}

} // namespace irwhy
