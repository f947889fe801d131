#include "refine/ComparisonSummary.h"
#include "support/Invariant.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace irwhy::refine {

void ComparisonSummary::addInconclusive(std::string Function, Diagnosis Why) {
  assertInvariant(Why.is(Verdict::Inconclusive) && !Why.Findings.empty(),
                  "what is not checked has a finding that says why");
  for (Finding &Each : Why.Findings)
    Each.Level = Severity::Warning;
  Inconclusives.push_back({std::move(Function), std::move(Why)});
}

const Diagnosis *ComparisonSummary::findInconclusive(StringRef Function) const {
  const auto Found =
      std::ranges::find(Inconclusives, Function, &About::Function);
  return Found == Inconclusives.end() ? nullptr : &Found->Found;
}

std::vector<std::string> ComparisonSummary::notReached() const {
  std::vector<std::string> Names = BarelyReached;
  for (const About &Each : Inconclusives)
    if (Each.Found.reason() == Reason::FunctionNotReached)
      Names.push_back(Each.Function);
  return Names;
}

void ComparisonSummary::adopt(ComparisonSummary Again) {
  StringMap<CheckedFunction *> Newer;
  for (CheckedFunction &Each : Again.Functions)
    Newer[Each.Name] = &Each;
  // That a function cannot run alone takes nothing from what its callers ran.
  StringSet<> HaveRun(from_range, BarelyReached);
  erase_if(Again.Inconclusives, [&](const About &Each) {
    return HaveRun.contains(Each.Function) &&
           is_contained({Reason::NoDefinedInput, Reason::FunctionNotRun},
                        *Each.Found.reason()) &&
           Newer.erase(Each.Function);
  });
  for (CheckedFunction &Each : Functions)
    if (CheckedFunction *New = Newer.lookup(Each.Name)) {
      StringSet<> Missed(from_range, Each.Unreached);
      Each = std::move(*New);
      erase_if(Each.Unreached,
               [&](StringRef Block) { return !Missed.contains(Block); });
      // What was proved is not the function that the pipeline made.
      if (std::exchange(Each.IsProved, false))
        Each.WhyNotProved = {SolverOutcome::Kind::ProvedOnlyCopy};
    }
  erase_if(Inconclusives,
           [&](const About &Each) { return Newer.contains(Each.Function); });
  std::ranges::move(Again.Inconclusives, std::back_inserter(Inconclusives));
  Accusation = std::move(Again.Accusation);
  LaterAccusations = std::move(Again.LaterAccusations);
  Counts.Agreed += Again.Counts.Agreed;
  Counts.Skipped += Again.Counts.Skipped;
  HasUnprovedChanges = true;
}

/// As for a function that was miscompiled, and one that calls it.
static bool haveOneCause(const Diagnosis &A, const Diagnosis &B) {
  return A.Pass && B.Pass && !A.Pass->Function.empty() &&
         A.Pass->inWords() == B.Pass->inWords();
}

Diagnosis ComparisonSummary::diagnose() && {
  for (CheckedFunction &Each : Functions) {
    auto Later =
        std::ranges::find(LaterAccusations, Each.Name, &About::Function);
    const Diagnosis *Own =
        Accusation && Accusation->Function == Each.Name ? &Accusation->Found
        : Later != LaterAccusations.end()               ? &Later->Found
                                          : findInconclusive(Each.Name);
    if (Own) {
      Each.Why = Own->reason();
      Each.Message = Own->Findings.front().Message;
    }
    Each.Answer = Own        ? Own->verdict()
                  : Each.Why ? Verdict::Inconclusive
                             : Verdict::Ok;
    Each.IsProved &= Each.Answer == Verdict::Ok;
  }

  Diagnosis Result = Accusation ? std::move(Accusation->Found)
                     : !Inconclusives.empty()
                         ? std::move(Inconclusives.front().Found)
                         : Diagnosis::ok(HasUnprovedChanges ? Evidence::Tested
                                                            : Evidence::Proved);
  assertInvariant(!Result.is(Verdict::Ok) ||
                      all_of(Functions,
                             [](const CheckedFunction &Each) {
                               return Each.Answer == Verdict::Ok;
                             }),
                  "a module is ok only if each of its functions is");
  for (About &Each : LaterAccusations)
    if (!haveOneCause(Result, Each.Found) &&
        none_of(Result.Others, [&](const Diagnosis &Earlier) {
          return haveOneCause(Earlier, Each.Found);
        }))
      Result.Others.push_back(std::move(Each.Found));
  if (!Accusation && !Inconclusives.empty())
    for (const About &Each :
         ArrayRef(Inconclusives).take_front(MaxShown).drop_front())
      Result.Findings.push_back(Each.Found.Findings.front());
  if (Result.is(Verdict::Ok))
    for (const Finding &Each : ArrayRef(AlwaysUndefined).take_front(MaxShown))
      Result.Findings.emplace_back(Each).Level = Severity::Warning;
  Result.Functions = std::move(Functions);
  Result.Covered.Inputs = Counts;
  Result.Covered.WithAtomics = std::move(WithAtomics);
  return Result;
}

} // namespace irwhy::refine
