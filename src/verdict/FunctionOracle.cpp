#include "verdict/FunctionOracle.h"
#include "ir/Print.h"
#include "refine/witness/Witness.h"
#include "support/Invariant.h"
#include "verdict/RunFacts.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy {

static OracleResult resultOf(const Ruling &Ruled, bool IsInternal) {
  return {Ruled.Found.Is, Ruled.Found.Change, Ruled.Cause, IsInternal};
}

OracleResult FunctionOracle::firstResult() const {
  return resultOf(*Found.Tried.Ruled, Found.IsInternal);
}

OracleResult FunctionOracle::check(const Version &Tgt) {
  std::shared_ptr<const LoadedModule> IR = Tgt.load();
  if (!IR)
    return {};
  CounterexampleReplay Again(Found, *IR, Options);
  if (!Again.Tried || !Again.Tried->Ruled)
    return {};
  const Ruling &Ruled = *Again.Tried->Ruled;
  // What only the module can see must not hide a fault that others can.
  if (Ruled.Found.IsPrivate && !Found.IsInternal)
    return {Refinement::Holds};
  return resultOf(Ruled, Found.IsInternal);
}

std::optional<Diagnosis> FunctionOracle::objectToSource() {
  if (Options.Unchecked.empty() ||
      CounterexampleReplay(Found, Found.Checker.Pair.Later,
                           {{}, Options.Follows})
          .isWrong())
    return std::nullopt;
  return Diagnosis::inconclusive(Reason::CheckTurnedOff, {});
}

AnnotationFilter FunctionOracle::findUnchecked(const Version &Src,
                                               const OracleResult &Failure) {
  Judge &Checker = Found.Checker;
  std::shared_ptr<const LoadedModule> IR = Src.load();
  assertInvariant(bool(IR), "a version that was accepted can be read again");
  RunFacts Facts;
  if (IR.get() == &Checker.Pair.Earlier) {
    Facts = findRunFacts(Checker.Earlier, Checker.Root, Found);
  } else {
    Pairing Pair(Checker.Pair.Earlier, *IR);
    Stage On(Pair, /*IsEarlier=*/false, Options);
    Facts = findRunFacts(On, *Pair.counterpart(Checker.Root), Found);
  }
  return [Facts = std::move(Facts), Failure](const Annotation &Each) {
    return Facts.leavesUnchecked(Each, Failure);
  };
}

Symptom FunctionOracle::describe(const Version &Tgt, const OracleResult &Result,
                                 const std::optional<Culprit> &Pass) {
  Judge &Checker = Found.Checker;
  std::string Name = operandName(Checker.Root);
  auto Describe = [](Judge &By, Experiment &Wrong, const Twine &Subject) {
    auto [Problem, Shown] = describeCounterexample(By, Wrong, Subject);
    return Symptom{Verdict::Miscompile, {Problem}, Shown};
  };
  if (!Pass)
    return Describe(Checker, Found.Tried,
                    &Checker.Pair.Earlier == &Checker.Pair.Later
                        ? operandName(Checker.LaterRoot)
                        : "the later " + Name);
  if (!Result.fails())
    return Describe(Checker, Found.Tried, "after the whole pipeline, " + Name);

  std::shared_ptr<const LoadedModule> IR = Tgt.load();
  CounterexampleReplay Again(Found, *IR, Options);
  assertInvariant(Again.isWrong(), "a counterexample fails each time");
  return Describe(*Again.Checker, *Again.Tried,
                  "after " + Pass->inWords() + ", " + Name);
}

Expected<std::string> FunctionOracle::writeTest(const Version &Tgt) {
  std::shared_ptr<const LoadedModule> IR = Tgt.load();
  CounterexampleReplay Again(Found, *IR, Options);
  assertInvariant(Again.isWrong(), "a counterexample fails each time");
  return writeTestProgram(*Again.Checker, *Again.Tried);
}

} // namespace irwhy
