#include "finding/Settled.h"
#include "support/Stop.h"

using namespace llvm;

namespace irwhy {

/// Makes \p Change whole, or not at all if a stop is due.
static void settle(function_ref<void()> Change) {
  stop::poll();
  stop::Deferred UntilWhole;
  Change();
}

static int weightOf(const Diagnosis &Found) {
  return Found.accuses() ? 2 : int(Found.findsFault());
}

void Settled::noteVerdict(const Diagnosis &Found) {
  if (weightOf(Found) < weightOf(Best))
    return;
  settle([&] {
    if (Best.accuses() && Best.Shown && Found.Shown &&
        Best.Shown->Function != Found.Shown->Function) {
      Best.Others.push_back(Found);
      return noteFunction({Found.Shown->Function, Found.verdict()});
    }
    Diagnosis Old = std::exchange(Best, Found);
    if (Old.is(Verdict::InputBug) && Best.accuses())
      append_range(Best.Findings, Old.Findings);
    if (Best.accuses() && Best.Shown)
      noteFunction({Best.Shown->Function, Best.verdict()});
    Difference.clear();
    if (OnFault && Best.findsFault())
      OnFault(Best);
  });
}

void Settled::noteAnswer(const Diagnosis &Final) {
  settle([&] {
    Best = Final;
    Difference.clear();
  });
}

void Settled::noteSameRun(unsigned PassExecutions) {
  settle([&] { Best.Covered.PassExecutions = PassExecutions; });
}

void Settled::noteDifference(const Twine &Subject, const Twine &Change) {
  settle([&] {
    Difference = ("the optimized " + Subject + " " + Change).str();
    if (OnDifference)
      OnDifference(Difference);
  });
}

void Settled::expectFunction(StringRef Name) {
  settle([&] {
    auto [At, IsNew] = FunctionsByName.try_emplace(Name, Functions.size());
    (IsNew ? Functions.emplace_back()
           : Functions[At->second]) = {.Name = Name.str(),
                                       .Answer = Verdict::Inconclusive,
                                       .Why = Reason::StoppedEarly};
  });
}

void Settled::noteFunction(const CheckedFunction &Checked) {
  settle([&] {
    Difference.clear();
    if (auto At = FunctionsByName.find(Checked.Name);
        At != FunctionsByName.end())
      Functions[At->second] = Checked;
  });
}

void Settled::noteReduction(const Reduction &Smallest) {
  settle([&] { Best.Reduced = Smallest; });
}

Diagnosis Settled::stoppedBy(Finding Why) const {
  Diagnosis Result = Best;
  if (!Result.findsFault())
    Result.weaken(Reason::StoppedEarly);
  if (Result.Functions.empty())
    Result.Functions = Functions;
  if (!Difference.empty())
    Why.Notes.push_back(
        {Difference + "; whose fault that is has not been settled"});
  Result.Findings.push_back(std::move(Why));
  return Result;
}

} // namespace irwhy
