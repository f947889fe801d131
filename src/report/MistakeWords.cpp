#include "report/MistakeWords.h"
#include "finding/Assumption.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

static bool isCause(const Finding &Each) {
  return Each.Exploited && Each.Exploited->isCause();
}

bool isMinor(const Finding &Each, const Diagnosis &Result) {
  return Each.Exploited && !isCause(Each) && &Each != &Result.Findings.front();
}

/// \p Subject is what the sentence calls \p Cause.
static std::string describeExploitation(const Finding &Cause,
                                        const std::string &Subject) {
  const auto &[What, Pass, Keyword, Replaced] = *Cause.Exploited;
  std::string Assumes =
      "assumes that " + describeAssumption(Cause.Kind, Cause.Annotation);
  if (!Pass)
    return "the optimizer exploits " + Subject + ": it " + Assumes + ".";
  std::string Start =
      Pass->Pass + " is the first pass to exploit " + Subject + ": it ";
  if (!Replaced.empty())
    return Start + "replaces " + Replaced + " with " + Keyword + ".";
  return Start + Assumes +
         (Keyword.empty() ? "."
                          : ", and turns the mistake into " + Keyword + ".");
}

static void describeRanking(const Diagnosis &Result,
                            std::vector<std::string> &Lines) {
  const Finding &First = Result.Findings.front();
  size_t NumCauses = count_if(Result.Findings, isCause);
  size_t NumMistakes = count_if(
      Result.Findings, [](const Finding &Each) { return Each.Exploited; });
  for (const Finding &Cause : make_filter_range(Result.Findings, isCause))
    Lines.push_back(describeExploitation(
        Cause,
        NumMistakes == 1 ? "it" : "the mistake " + Cause.Where->inWords()));
  if (!Result.Change.empty())
    Lines.push_back("the optimized program " + Result.Change + ".");

  switch (*Result.Optimized) {
  case OptimizedRun::BehavesAlike:
    if (Result.Covered.MayHideMistakes)
      Lines.emplace_back(
          "the optimized program behaves the same, and gets no further.");
    else if (First.Kind == Code::StackOverflow)
      Lines.emplace_back("a machine crashes there, unless a pass happens to "
                         "remove the alloca.");
    else if (First.Kind == Code::DataRace)
      Lines.emplace_back("the optimized program behaves the same on this run, "
                         "but on a machine the result depends on timing.");
    else if (First.Exploited->What == Exploitation::Kind::None)
      Lines.push_back(formatv(
          "the optimized program behaves the same on this run, though a pass "
          "may exploit {0} on other input.",
          NumMistakes == 1 ? "the mistake" : "any of them"));
    else
      Lines.emplace_back("the optimized program behaves the same on the "
                         "interpreter, but on a machine the result depends on "
                         "what memory and registers happen to hold.");
    break;
  case OptimizedRun::DiffersByMistake:
    Lines.push_back(
        formatv("with {0} made harmless, that difference goes away.",
                NumMistakes == 1 ? "the mistake"
                : NumCauses == 1 ? "that one mistake"
                : NumCauses == 2 ? "both"
                                 : "all of those"));
    break;
  case OptimizedRun::DiffersRegardless:
    if (NumCauses)
      Lines.emplace_back("no edit makes that mistake harmless, so no "
                         "experiment confirms that it is the cause.");
    else
      Lines.push_back(formatv(
          "it first differs after {0}, and still differs with {1} made as "
          "harmless as irwhy can, so the cause is not known.",
          Result.Pass->inWords(),
          NumMistakes == 1 ? "the mistake" : "every mistake"));
    break;
  case OptimizedRun::NotCompared:
    if (!NumCauses)
      Lines.emplace_back("the optimized program could not be run far enough "
                         "to compare, but any pass may exploit a mistake.");
    break;
  }
}

std::vector<std::string> describeInputBug(const Diagnosis &Result) {
  size_t NumCounted = count_if(Result.Findings, [](const Finding &Each) {
    return Each.Count && Each.Level == Severity::Error;
  });
  std::vector<std::string> Lines = {
      NumCounted > 1
          ? formatv("the {0:N} mistakes are in {1}, not in LLVM.", NumCounted,
                    describeInput(Result))
                .str()
          : "the mistake is in " + describeInput(Result) + ", not in LLVM."};
  const Finding &First = Result.Findings.front();
  if (First.Kind == Code::VerifierError)
    Lines.emplace_back("it is not valid IR, so no pass may be run on it.");
  else if (Result.evidence() == Evidence::Static)
    Lines.emplace_back(
        "it was found without a run, and any pass may exploit it.");
  else if (Result.Optimized)
    describeRanking(Result, Lines);
  else if (isCause(First))
    Lines.push_back(describeExploitation(First, "it"));

  if (Result.CouldKeepGoing)
    Lines.emplace_back(
        "to go on and list any other mistakes, add `--keep-going`.");
  if (Result.Covered.MayHideMistakes)
    Lines.emplace_back("the run could not go on to its end, so more mistakes "
                       "may lie behind.");
  return Lines;
}

} // namespace irwhy
