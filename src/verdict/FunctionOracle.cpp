#include "verdict/FunctionOracle.h"
#include "codegen/MachineCode.h"
#include "ir/Print.h"
#include "refine/counterexample/Present.h"
#include "support/Invariant.h"
#include "verdict/VerifiedAnnotations.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy {

static OracleResult resultOf(const RefinementResult &Checked, bool IsInternal) {
  return {Checked.Found.Is, Checked.Found.Change, Checked.Cause, IsInternal};
}

HarnessOptions FunctionOracle::optionsFor(const Version &Tgt) const {
  HarnessOptions Own = Options;
  Own.Machine = Tgt.Code.get();
  return Own;
}

OracleResult FunctionOracle::firstResult() const {
  return resultOf(*Found.Tried.Checked, Found.IsInternal);
}

OracleResult FunctionOracle::check(const Version &Tgt) {
  std::shared_ptr<const LoadedModule> IR = Tgt.load();
  if (!IR)
    return {};
  // A module that is paired with itself would stand for its @src and @tgt.
  if (const Pairing &Pair = Found.Checker.Pair;
      IR.get() == &Pair.Src && &Pair.Src != &Pair.Tgt)
    return {Refinement::Holds};
  CounterexampleReplay Again(Found, *IR, optionsFor(Tgt));
  if (!Again.Tried || !Again.Tried->Checked)
    return {};
  const RefinementResult &Checked = *Again.Tried->Checked;
  // What only the module can see must not hide a fault that others can.
  if (Checked.Found.IsPrivate && !Found.IsInternal)
    return {Refinement::Holds};
  return resultOf(Checked, Found.IsInternal);
}

std::optional<Diagnosis> FunctionOracle::checkSource() {
  HarnessOptions Strict = Options;
  Strict.Unchecked = {};
  if (Options.Unchecked.empty() ||
      CounterexampleReplay(Found, Found.Checker.Pair.Tgt, Strict).isWrong())
    return std::nullopt;
  return Diagnosis::inconclusive(Reason::CheckTurnedOff, {});
}

AnnotationFilter FunctionOracle::findUnchecked(const Version &Src,
                                               const OracleResult &Failure) {
  RefinementChecker &Checker = Found.Checker;
  std::shared_ptr<const LoadedModule> IR = Src.load();
  assertInvariant(bool(IR), "a version that was accepted can be read again");
  VerifiedAnnotations Verified;
  if (IR.get() == &Checker.Pair.Src) {
    Verified = findVerifiedAnnotations(Checker.Src, Checker.Root, Found);
  } else {
    Pairing Pair(Checker.Pair.Src, *IR, Options);
    FunctionHarness On(Pair, /*IsSrc=*/false, Options);
    Verified =
        findVerifiedAnnotations(On, *Pair.counterpart(Checker.Root), Found);
  }
  return [Verified = std::move(Verified), Failure](const Annotation &Each) {
    return Verified.leavesUnchecked(Each, Failure);
  };
}

static std::string subjectAfter(const Culprit &Pass, const Function &Root) {
  return "after " + Pass.inWords() + ", " + operandName(Root);
}

Symptom FunctionOracle::describe(const Version &Tgt, const OracleResult &Result,
                                 const std::optional<Culprit> &Pass) {
  RefinementChecker &Checker = Found.Checker;
  std::string Name = operandName(Checker.Root);
  auto Describe = [](RefinementChecker &By, Experiment &Wrong,
                     const Twine &Subject) {
    auto [Problem, Shown] = describeCounterexample(By, Wrong, Subject);
    return Symptom{Verdict::Miscompile, {Problem}, Shown};
  };
  if (!Pass)
    return Describe(Checker, Found.Tried,
                    &Checker.Pair.Src == &Checker.Pair.Tgt
                        ? operandName(Checker.TgtRoot)
                        : "the transformed " + Name);
  if (!Result.fails())
    return Describe(Checker, Found.Tried, "after the whole pipeline, " + Name);
  // Only the end of llc can be run, and it is on that that the input was found.
  if (Tgt.Code)
    return Describe(Checker, Found.Tried, "the machine code of " + Name);

  std::shared_ptr<const LoadedModule> IR = Tgt.load();
  CounterexampleReplay Again(Found, *IR, optionsFor(Tgt));
  assertInvariant(Again.isWrong(), "a counterexample fails each time");
  return Describe(*Again.Checker, *Again.Tried,
                  subjectAfter(*Pass, Checker.Root));
}

Symptom FunctionOracle::describeInDiff(const DiffSides &Sides,
                                       const Version &Tgt,
                                       const OracleResult &Result,
                                       const Culprit &Pass) {
  CounterexampleReplay Again(Found, *Sides.After, Options);
  if (!Again.isWrong())
    return describe(Tgt, Result, Pass);
  std::string Subject = subjectAfter(Pass, Found.Checker.Root);
  auto [Problem, Shown] =
      describeCounterexample(*Again.Checker, *Again.Tried, Subject);
  // The passes before this one have renumbered the values, and may have reused
  // their names. So the run to compare with is that of this pass's input.
  if (std::optional<Finding> OfPass =
          describeFrom(*Sides.Before, Again, Options, Subject)) {
    Problem.Message = std::move(OfPass->Message);
    Problem.Notes = std::move(OfPass->Notes);
  }
  return {Verdict::Miscompile, {Problem}, Shown};
}

Expected<std::string> FunctionOracle::writeTest(const Version &Tgt) {
  std::shared_ptr<const LoadedModule> IR = Tgt.load();
  CounterexampleReplay Again(Found, *IR, optionsFor(Tgt));
  assertInvariant(Again.isWrong(), "a counterexample fails each time");
  return writeTestProgram(*Again.Checker, *Again.Tried);
}

} // namespace irwhy
