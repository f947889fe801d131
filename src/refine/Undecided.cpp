#include "refine/Undecided.h"
#include "ir/Print.h"
#include "refine/counterexample/Present.h"

using namespace llvm;

namespace irwhy::refine {

static Diagnosis onInput(Reason Why, Finding Problem,
                         const RefinementChecker &Checker,
                         const Experiment &Tried) {
  Diagnosis Result = Diagnosis::inconclusive(Why, {std::move(Problem)},
                                             operandName(Checker.Root));
  Result.Shown = describeEnvironment(Tried.In, Checker.Root);
  return Result;
}

Diagnosis describeUndecided(RefinementChecker &Checker,
                            const Experiment &Tried) {
  const Difference &Found = Tried.Checked->Found;
  const std::optional<Finding> &Cause = Tried.Checked->Cause;
  std::string Change =
      "the later version of " + operandName(Checker.Root) + " " + Found.Change;
  bool IsNondet = Found.Is == Refinement::Nondeterministic;
  Finding Problem{.Kind = IsNondet ? Code::Nondeterminism : Code::NotCompared,
                  .Message = Change,
                  .Where = Checker.Pair.Src.locate(
                      Found.Src ? *cast<Value>(Found.Src) : Checker.Root)};
  if (Cause && (IsNondet || Cause->Level == Severity::Warning)) {
    Problem = *Cause;
    Problem.Notes.push_back({Change});
  } else if (!IsNondet) {
    Problem.Notes.push_back({"a correct pass may do that with what it knows of "
                             "libc, of an intrinsic or of the whole module"});
  }
  return onInput(IsNondet ? Reason::Nondeterminism : Reason::NotComparable,
                 std::move(Problem), Checker, Tried);
}

Diagnosis describeDropped(RefinementChecker &Checker,
                          const SearchResult &Found) {
  Experiment Tried =
      Checker.discover(Found.Typical.value_or(Input()), {}, /*Describes=*/true);
  const exec::Outcome &Ended = Tried.Src.Ended;
  return onInput(Ended.How == exec::Outcome::Ending::GaveUp
                     ? Reason::FunctionNotRun
                     : Reason::NoDefinedInput,
                 Ended.Problem.value_or(Finding{
                     .Kind = Code::Nondeterminism,
                     .Message = operandName(Checker.Root) +
                                " has undefined behaviour under some of the "
                                "choices that it leaves open",
                     .Where = Checker.Pair.Src.locate(Checker.Root)}),
                 Checker, Tried);
}

Diagnosis describeDisagreement(RefinementChecker &Checker,
                               const Experiment &Tried) {
  return onInput(
      Reason::SolverDisagrees,
      {.Kind = Code::SolverDisagrees,
       .Message = "the solver holds that the two versions of " +
                  operandName(Checker.Root) +
                  " differ on an input, but they do not when they are run",
       .Where = Checker.Pair.Src.locate(Checker.Root),
       .Help = "this is a bug in irwhy, so please report it. "
               "`--solver-effort=0` gives the verdict of testing alone"},
      Checker, Tried);
}

Diagnosis describeUnpaired(const Pairing &Pair, const Function &Root) {
  bool IsOneFile = &Pair.Src == &Pair.Tgt;
  const Function *Other = IsOneFile
                              ? targetOfPair(Root)
                              : Pair.Tgt.module().getFunction(Root.getName());
  std::string Name = operandName(Root);
  return Diagnosis::inconclusive(
      Reason::InterfaceChanged,
      {{.Kind = Code::NotCompared,
        .Message = Name + (!Other && IsOneFile ? " is only one half of a pair"
                           : !Other || Other->isDeclaration()
                               ? " has no body in the later version"
                           : !Pair.counterpart(Root)
                               ? " has another type in the later version"
                               : " is internal in the later version, which may "
                                 "change it at will"),
        .Where = Pair.Src.locate(Root)}},
      Name);
}

Diagnosis describeNotReached(const Pairing &Pair, const Function &F) {
  std::string Name = operandName(F);
  return Diagnosis::inconclusive(
      Reason::FunctionNotReached,
      {{.Kind = Code::NotCompared,
        .Message = Name + " has changed, but no input to its callers led to it",
        .Where = Pair.Src.locate(F),
        .Help = "to have it tried on inputs of its own, make it external"}},
      Name);
}

} // namespace irwhy::refine
