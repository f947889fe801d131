#include "verdict/Confirmation.h"
#include "pipeline/ValueNames.h"
#include "support/Invariant.h"
#include "support/Log.h"
#include "support/Progress.h"

using namespace llvm;

namespace irwhy {

static bool ask(const Twine &Text, function_ref<bool()> Answer) {
  verbose::Question Logged(Text);
  bool Yes = Answer();
  Logged.answer(Yes ? "yes" : "no");
  return Yes;
}

class Confirmation {
public:
  Confirmation(Transformation &Suspect, RefinementOracle &Oracle,
               const OracleResult &Before, const OracleResult &After)
      : Suspect(Suspect), Oracle(Oracle), Before(Before), After(After) {}

  Diagnosis run();

private:
  using Scope = Transformation::Scope;

  bool failsAlone();
  bool survivesWithout(const AnnotationFilter &Unchecked);

  Symptom symptom() {
    return Oracle.describe(Suspect.target(), After, Suspect.pass());
  }
  Symptom symptomInDiff();
  Diagnosis inconclusive(Diagnosis Result, Code Kind = Code::NotCompared);
  Diagnosis inconclusive(Reason Why) {
    return inconclusive(Diagnosis::inconclusive(Why, {}));
  }
  Diagnosis accuse(std::optional<StaleCause> Stale);

  Transformation &Suspect;
  RefinementOracle &Oracle;
  const OracleResult &Before, &After;
  std::optional<bool> FailsAlone;
};

bool Confirmation::failsAlone() {
  if (!FailsAlone)
    FailsAlone = ask("does the pass do it alone?", [&] {
      return Suspect.failsAgain(Scope::PassAlone, nullptr, Oracle);
    });
  return *FailsAlone;
}

bool Confirmation::survivesWithout(const AnnotationFilter &Unchecked) {
  if (!Suspect.hasAnnotation(Unchecked) ||
      Suspect.failsAgain(Scope::PassAlone, Unchecked, Oracle))
    return true;
  // If the pass does not fail alone even with the annotations, that experiment
  // showed nothing, and the whole pipeline must be run without them.
  return !failsAlone() &&
         Suspect.failsAgain(Scope::WholePipeline, Unchecked, Oracle);
}

/// Adds the difference to \p Result, as a warning of this \p Kind.
Diagnosis Confirmation::inconclusive(Diagnosis Result, Code Kind) {
  Symptom Seen = symptom();
  for (Finding &Each : Seen.Findings) {
    if (Each.Kind == Code::Miscompile)
      Each.Kind = Kind;
    Result.Findings.push_back(std::move(Each));
  }
  for (Finding &Each : Result.Findings)
    Each.Level = Severity::Warning;
  Result.Shown = std::move(Seen.Shown);
  Result.Pass = Suspect.pass();
  return Result;
}

/// Takes the markers of pipeline/ValueNames.h out of \p Problem.
static void unmark(Finding &Problem) {
  Problem.Message = unmarked(Problem.Message);
  for (Note &Each : Problem.Notes) {
    if (Each.Where) {
      // A long instruction is quoted only in part, and the cut must not fall
      // inside a marker.
      StringRef Start = Each.Message;
      bool IsQuoted = Start.consume_back(Each.Where->inWords());
      Each.Where->Text = unmarked(Each.Where->Text);
      if (IsQuoted)
        Each.Message = Start.str() + Each.Where->inWords();
    }
    Each.Message = unmarked(Each.Message);
  }
}

/// As symptom(), with each value called what the diff of the pass calls it.
Symptom Confirmation::symptomInDiff() {
  std::optional<DiffSides> Sides = Suspect.sidesOfDiff();
  if (!Sides)
    return symptom();
  Symptom Seen =
      Oracle.describeInDiff(*Sides, Suspect.target(), After, *Suspect.pass());
  for_each(Seen.Findings, unmark);
  return Seen;
}

Diagnosis Confirmation::accuse(std::optional<StaleCause> Stale) {
  assertInvariant(Before.holds() && After.fails(),
                  "an accused pass turns a right program into a wrong one");
  // With a stale analysis, the diff is that of another pass.
  Symptom Seen = Stale ? symptom() : symptomInDiff();
  Diagnosis Result =
      Diagnosis::accusation(Confirmed(), Seen.Fault, std::move(Seen.Findings));
  Result.Shown = std::move(Seen.Shown);
  Result.NeedsPipeline = !failsAlone();
  if (Stale) {
    Result.Stale = {std::move(Stale->Analyses), *Suspect.pass()};
    Result.Pass = std::move(Stale->Pass);
    Result.Diff = std::move(Stale->Diff);
  } else {
    Result.Pass = Suspect.pass();
    Result.Diff = Suspect.diff();
  }
  return Result;
}

Diagnosis Confirmation::run() {
  progress::show("checking whose fault the difference is");
  if (std::optional<Diagnosis> Objection;
      !ask("is the original well defined on this input?",
           [&] { return !(Objection = Oracle.checkSource()); })) {
    assertInvariant(!Objection->accuses() && !Objection->is(Verdict::Ok),
                    "an objection to the source blames it, or no one");
    return Objection->findsFault() ? *Objection
                                   : inconclusive(std::move(*Objection));
  }
  if (std::optional<Finding> Unmet = Suspect.findUnmetPrecondition())
    return inconclusive(
        Diagnosis::inconclusive(Reason::PassPrecondition, {std::move(*Unmet)}));
  if (std::vector<Finding> Redefined = Suspect.findExploitedBuiltins(Oracle);
      !Redefined.empty()) {
    Diagnosis Result = Diagnosis::inputBug(Redefined, Evidence::Tested);
    Result.Pass = Redefined.front().Exploited->Pass;
    return Result;
  }

  // A pass may call memset, even if the program has its own.
  if (After.Is == Refinement::Unknown ||
      (After.Problem && After.Problem->Kind == Code::RedefinedBuiltin))
    return inconclusive(Reason::TargetNotRun);
  if (ask("could nondeterminism in the original explain it?",
          [&] { return After.Is == Refinement::Nondeterministic; }))
    return inconclusive(Reason::Nondeterminism);
  if (!Before.holds())
    return inconclusive(Reason::PassNotIsolated);
  if (After.IsInternal && Suspect.mayChangeInternals())
    return inconclusive(Reason::InternalDifference);

  if (std::optional<Diagnosis> Other = Suspect.findOtherCause(Oracle))
    return inconclusive(std::move(*Other));

  AnnotationFilter Unchecked = Oracle.findUnchecked(Suspect.source(), After);
  if (!ask("does it survive without the unchecked annotations?",
           [&] { return survivesWithout(Unchecked); })) {
    Suspects Found = Suspect.findSuspects(Unchecked, Oracle);
    return inconclusive(Diagnosis::inconclusive(Reason::UncheckedAnnotation,
                                                {std::move(Found.Problem)},
                                                std::move(Found.Words)),
                        Code::UncheckedAnnotation);
  }

  if (!ask("does the plain interpreter see the same?",
           [&] { return Oracle.failsWhenInterpreted(Suspect.target()); }))
    return inconclusive(Diagnosis::inconclusive(
        Reason::TargetNotRun,
        {{Code::Unsupported, "the difference shows only in the code that irwhy "
                             "compiles for speed; this is a bug in irwhy"}}));

  if (failsAlone())
    return accuse(std::nullopt);
  if (!Suspect.isExact())
    return inconclusive(Reason::PassNotIsolated);
  std::optional<StaleCause> Stale;
  ask("did an earlier pass leave an analysis stale?",
      [&] { return (Stale = Suspect.findStaleCause(Oracle)).has_value(); });
  return accuse(std::move(Stale));
}

Diagnosis confirm(Transformation &Suspect, RefinementOracle &Oracle,
                  const OracleResult &Before, const OracleResult &After) {
  assertInvariant(!After.holds(), "only a rejected version is confirmed");
  return Confirmation(Suspect, Oracle, Before, After).run();
}

} // namespace irwhy
