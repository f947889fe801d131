#include "verdict/StaleAnalysis.h"
#include "pipeline/Optimizer.h"
#include "verdict/Bisection.h"

using namespace llvm;

namespace irwhy {

std::optional<StaleAnalysis> findStaleAnalysis(PassExecutions &Passes,
                                               const PassId &Failing,
                                               RefinementOracle &Oracle) {
  Pipeline &OfFile = Passes.pipeline(Failing.File);
  // Only a pass that changes a function can leave its analyses stale.
  std::vector<ChangingExecution> Changes =
      OfFile.listAlterations(Failing.Index);
  erase_if(Changes, [&](const ChangingExecution &Each) {
    return !Each.Functions.empty() && !Failing.Function.empty() &&
           !is_contained(Each.Functions, Failing.Function);
  });

  const Version &Before = Passes.at(Passes.countBefore(Failing));
  auto Cure = [&](unsigned AfterPass, std::vector<std::string> Only) {
    std::optional<RefreshedRun> Refreshed =
        OfFile.runWithFreshAnalyses({AfterPass, Failing, std::move(Only)});
    if (Refreshed &&
        !Oracle.check(Before.with(Failing.File, std::move(Refreshed->Run)))
             .holds())
      Refreshed.reset();
    return Refreshed;
  };
  auto CureAfter = [&](size_t Change, std::vector<std::string> Only = {}) {
    return Cure(Changes[Change].By.Index, std::move(Only));
  };

  // Nothing can be computed anew among the loop passes that end the list.
  size_t Count = Changes.size();
  while (Count != 0 && Changes[Count - 1].IsOnLoop &&
         !OfFile.runWithFreshAnalyses({Changes[Count - 1].By.Index, Failing}))
    --Count;
  if (Count == 0 || !CureAfter(Count - 1))
    return std::nullopt;
  size_t First =
      bisect(0, Count,
             [&](unsigned At) { return CureAfter(At - 1).has_value(); }) -
      1;
  std::optional<RefreshedRun> Cured = CureAfter(First);
  // Loop passes that run together cannot be told apart.
  if (!Cured || (First + 1 != Changes.size() &&
                 Changes[First + 1].By.Index < Cured->BeforePass))
    return std::nullopt;

  PassId LeftBy = Changes[First].By;
  LeftBy.File = Failing.File;
  if (!Changes[First].IsOnLoop) {
    // After lcssa, the first chance comes when the loop passes have run. What
    // they cached is not its doing.
    if (Cured->BeforePass > LeftBy.Index + 1)
      return std::nullopt;
    // If it helps as much to do it before the pass, it found them as they are.
    if (LeftBy.Index != 0 && Cure(LeftBy.Index - 1, {}))
      return std::nullopt;
  }

  // To drop an analysis also drops those that depend on it, and so may help
  // though it is right. It comes before those in the list, and is left out
  // first.
  std::vector<std::string> Classes = Cured->Cached;
  if (CureAfter(First, Classes)) {
    for (size_t Index = 0; Index != Classes.size() && Classes.size() > 1;) {
      std::vector<std::string> Fewer = Classes;
      Fewer.erase(Fewer.begin() + Index);
      if (CureAfter(First, Fewer))
        Classes = std::move(Fewer);
      else
        ++Index;
    }
  } else {
    // It is a plugin's, and has no name by which to drop it alone.
    erase_if(Classes,
             [](StringRef Class) { return !passNameOf(Class).empty(); });
  }
  return StaleAnalysis{std::move(LeftBy), std::move(Classes)};
}

} // namespace irwhy
