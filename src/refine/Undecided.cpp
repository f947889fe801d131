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
      "the transformed " + operandName(Checker.Root) + " " + Found.Change;
  bool IsNondet = Found.Is == Refinement::Nondeterministic;
  Finding Problem{.Kind = IsNondet ? Code::Nondeterminism : Code::NotCompared,
                  .Message = Change,
                  .Where = Checker.Pair.Src.locate(
                      Found.Src ? *cast<Value>(Found.Src) : Checker.Root)};
  if (Cause && (IsNondet || Cause->Level == Severity::Warning)) {
    Problem = *Cause;
    Problem.Notes.push_back({Change});
  } else if (!IsNondet) {
    Problem.Notes.push_back(
        {"that may be correct: a pass can know more than irwhy does about "
         "libc, an intrinsic or the rest of the module"});
  }
  return onInput(IsNondet ? Reason::Nondeterminism : Reason::NotComparable,
                 std::move(Problem), Checker, Tried);
}

Diagnosis describeDropped(RefinementChecker &Checker,
                          const SearchResult &Found) {
  if (const std::optional<Experiment> &Blocked = Found.Blocked)
    return onInput(Reason::MachineCodeNotRun,
                   {.Kind = Code::Unsupported,
                    .Message = "the machine code of " +
                               operandName(Checker.Root) +
                               " cannot be checked: " + Blocked->Obstacle,
                    .Where = Checker.Pair.Src.locate(Checker.Root)},
                   Checker, *Blocked);
  Experiment Tried =
      Checker.discover(Found.Typical.value_or(Input()), {}, /*Describes=*/true);
  const exec::Outcome &Ended = Tried.Src.Ended;
  return onInput(Ended.How == exec::Outcome::Ending::GaveUp
                     ? Reason::FunctionNotRun
                     : Reason::NoDefinedInput,
                 Ended.Problem.value_or(Finding{
                     .Kind = Code::Nondeterminism,
                     .Message = operandName(Checker.Root) +
                                " has undefined behaviour for some outcomes of "
                                "its nondeterminism, such as undef or `freeze`",
                     .Where = Checker.Pair.Src.locate(Checker.Root)}),
                 Checker, Tried);
}

Diagnosis describeDisagreement(RefinementChecker &Checker,
                               const Experiment &Tried) {
  return onInput(
      Reason::SolverDisagrees,
      {.Kind = Code::SolverDisagrees,
       .Message = "the solver says that the two versions of " +
                  operandName(Checker.Root) +
                  " differ on an input, but they agree when they are run on it",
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
        .Message =
            Name + (!Other && IsOneFile
                        ? " has no matching @src or @tgt function"
                    : !Other || Other->isDeclaration()
                        ? " has no body in the transformed module"
                    : !Pair.counterpart(Root)
                        ? " has a different type in the transformed module"
                        : " is internal in the transformed module, so passes "
                          "may have changed it together with its callers"),
        .Where = Pair.Src.locate(Root)}},
      Name);
}

Diagnosis describeNotReached(const Pairing &Pair, const Function &F,
                             bool IsShown) {
  std::string Name = operandName(F);
  return Diagnosis::inconclusive(
      Reason::FunctionNotReached,
      {{.Kind = Code::NotCompared,
        .Message =
            Name +
            " has changed, but no generated input to its callers reached it",
        .Where = IsShown ? std::optional(Pair.Src.locate(F)) : std::nullopt,
        .Help = "make it external, so that it can be tested directly"}},
      Name);
}

} // namespace irwhy::refine
