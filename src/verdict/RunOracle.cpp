#include "verdict/RunOracle.h"
#include "exec/native/NativeLibraries.h"
#include "support/Invariant.h"

using namespace llvm;

namespace irwhy {

std::optional<Location> locateCulprit(const LoadedModule &Src,
                                      const Culprit &Pass) {
  const Function *F = Src.module().getFunction(Pass.Function);
  if (!F)
    return std::nullopt;
  Location Where = Src.locate(*F);
  Where.Function = Pass.Function;
  return Where;
}

RunOracle::RunOracle(Executor &Runner, const LoadedModule &Src,
                     exec::Outcome Reference)
    : Runner(Runner), Src(Src), Reference(std::move(Reference)) {
  assertInvariant(this->Reference.finished(),
                  "versions are held only to a run that ended");
}

static Finding dependsOnSchedule() {
  return {.Kind = Code::Nondeterminism,
          .Message = "what the input does may depend on the order in which its "
                     "threads run",
          .Level = Severity::Warning,
          .Help = "make its output the same in any order, as by printing only "
                  "after the threads are joined"};
}

static Finding dependsOnLibrary() {
  return {.Kind = Code::Nondeterminism,
          .Message = "the input does not do the same on each run, so a library "
                     "is not repeatable",
          .Level = Severity::Warning,
          .Help =
              "keep the library from using the time, random numbers, "
              "addresses, uninitialized memory or what an earlier run left"};
}

/// One that tosses a coin passes this once in a thousand times. A long run is
/// repeated less often.
bool RunOracle::isRepeatable() {
  constexpr uint64_t MaxRuns = 10, StepsOfAnyRun = 2'000'000'000;
  return all_of(
      seq(std::min(MaxRuns, 1 + (StepsOfAnyRun / (Reference.Steps + 1)))),
      [&](uint64_t) {
        return compareBehaviour(Reference, Runner.run(Src, {.IsSource = true}))
                   .Result == Comparison::Kind::Same;
      });
}

/// The source's run again, with the first choice that had an effect. It waits
/// until some version differs, since it takes several runs.
const exec::Outcome &RunOracle::recorded() {
  if (Recorded)
    return *Recorded;
  if (!Runner.checksProgram())
    return Recorded.emplace(Reference);

  Recorded = Runner.run(Src, {.IsSource = true, .Record = true});
  if (Runner.hasNativeLibraries() && !isRepeatable())
    Recorded->Decided = {dependsOnLibrary(), 0, 0};
  // The first run may have been lucky in its choices. And a run that differs
  // outranks a recording which says that none can.
  for (unsigned Variant : seq(1U, Runner.countVariants())) {
    exec::Outcome Run = Runner.run(Src, {.IsSource = true, .Variant = Variant});
    if (Run.How == exec::Outcome::Ending::Undefined) {
      Unlucky = {std::move(Run), Variant};
      break;
    }
    if (compareBehaviour(Reference, Run).Result == Comparison::Kind::Differs &&
        !choiceMayExplain(*Recorded, Run))
      Recorded->Decided = {Runner.hasNativeLibraries() ? dependsOnLibrary()
                           : Reference.Schedule.Matters
                               ? dependsOnSchedule()
                               : Finding{.Kind = Code::Nondeterminism,
                                         .Message =
                                             "what the input does depends on "
                                             "addresses or on `freeze`"},
                           0, 0};
  }
  return *Recorded;
}

OracleResult RunOracle::compareRun(const Version &Tgt, unsigned Variant,
                                   uint64_t MaxSteps, bool &Froze) {
  exec::Outcome Run = Runner.run(
      *Tgt.load(),
      {.MaxSteps = MaxSteps, .Variant = Variant, .Code = Tgt.Code.get()});
  Froze |= Run.Froze;
  auto [Compared, Change] = compareBehaviour(Reference, Run);
  Refinement Is = Compared == Comparison::Kind::Same      ? Refinement::Holds
                  : Compared == Comparison::Kind::Unknown ? Refinement::Unknown
                  : choiceMayExplain(recorded(), Run) ||
                          (Tgt.Code ? Reference.Schedule.Matters
                                    : scheduleMayExplain(Reference, Run))
                      ? Refinement::Nondeterministic
                      : Refinement::Fails;
  return {Is, Change, Run.Problem};
}

/// The target must be right however its own choices go.
OracleResult RunOracle::check(const Version &Tgt, uint64_t MaxSteps,
                              bool TriesAll) {
  std::shared_ptr<const LoadedModule> IR = Tgt.load();
  if (!IR)
    return {};
  OracleResult First = compareRun(Tgt, Chosen, MaxSteps, TriesAll);
  if (!First.holds() || !TriesAll || Tgt.Code)
    return First;
  for (unsigned Variant : seq(Runner.countVariants())) {
    if (Variant == Chosen)
      continue;
    if (OracleResult Other = compareRun(Tgt, Variant, MaxSteps, TriesAll);
        Other.fails()) {
      Chosen = Variant;
      return Other;
    }
  }
  return First;
}

/// A miscompiled program often spins, and a search runs it many times.
uint64_t RunOracle::stepsForTarget() const {
  constexpr uint64_t SpareSteps = 20'000'000;
  return (8 * Reference.Steps) + SpareSteps;
}

OracleResult RunOracle::check(const Version &Tgt) {
  return check(Tgt, stepsForTarget(), /*TriesAll=*/false);
}

OracleResult RunOracle::checkToFullLimit(const Version &Tgt) {
  return check(Tgt, UINT64_MAX, /*TriesAll=*/false);
}

bool RunOracle::failsWithOtherChoices(const Version &Tgt) {
  return Runner.countVariants() > 1 &&
         check(Tgt, stepsForTarget(), /*TriesAll=*/true).fails();
}

bool RunOracle::failsWhenInterpreted(const Version &Tgt) {
  std::shared_ptr<const LoadedModule> IR = Tgt.load();
  if (!IR || !Runner.checksProgram())
    return true;
  for (uint64_t MaxSteps : {stepsForTarget(), UINT64_MAX}) {
    exec::Outcome Run = Runner.run(*IR, {.MaxSteps = MaxSteps,
                                         .Variant = Chosen,
                                         .IsInterpreted = true,
                                         .Code = Tgt.Code.get()});
    // A recorded run of the source has compiled nothing either.
    if (Comparison::Kind Result = compareBehaviour(recorded(), Run).Result;
        Result != Comparison::Kind::Unknown)
      return Result == Comparison::Kind::Differs;
  }
  return false;
}

std::optional<Diagnosis> RunOracle::checkSource() {
  if (!Runner.checksProgram())
    return Diagnosis::inconclusive(Reason::OnlyTestFails, {});
  if (recorded(); Unlucky)
    return diagnoseRun(Unlucky->Run);
  if (Runner.hasChecksOff())
    if (exec::Outcome Strict =
            Runner.run(Src, {.IsSource = true, .ChecksAll = true});
        !Strict.finished())
      return Diagnosis::inconclusive(Reason::CheckTurnedOff, {*Strict.Problem});
  return std::nullopt;
}

/// Whether it is on a declaration that a library may define, or on a call that
/// may go to one.
static bool mayBeAboutLibrary(const Annotation &Each) {
  const GlobalValue *Subject = &Each.owner();
  if (const auto *Call = dyn_cast<CallBase>(Each.Holder))
    Subject = dyn_cast<GlobalValue>(Call->getCalledOperand());
  return !Subject || exec::NativeLibraries::mayDefine(*Subject);
}

AnnotationFilter RunOracle::findUnchecked(const Version &,
                                          const OracleResult &Failure) {
  return [this, Failure](const Annotation &Each) {
    // The run would have stopped at a call to an unknown intrinsic.
    if (Each.isFunctionName() && Each.How == Checking::Unknown)
      return false;
    if (Runner.hasNativeLibraries() && mayBeAboutLibrary(Each))
      return true;
    return !isCheckedByRun(Each.How, Failure, Reference.HadUntrackedPointers);
  };
}

Symptom RunOracle::describe(const Version &Tgt, const OracleResult &Result,
                            const std::optional<Culprit> &Pass) {
  std::string Change =
      (Tgt.Code ? "as machine code" : "after " + Pass->inWords()) +
      ", the program " + Result.Change;
  Finding Problem{.Kind = Code::Miscompile,
                  .Message = Change,
                  .Where = locateCulprit(Src, *Pass)};
  if (Result.Is == Refinement::Nondeterministic) {
    Problem =
        recorded().Decided ? recorded().Decided->Choice : dependsOnSchedule();
    Problem.Notes.push_back({Change});
  } else if (Result.Is == Refinement::Unknown) {
    Problem = Result.Problem.value_or(
        Finding{.Kind = Code::PossiblyUndef,
                .Message = "the results cannot be compared"});
  } else if (Result.Problem && Result.Problem->Level == Severity::Error) {
    Problem.Notes = asNotes(*Result.Problem);
  }
  return {Verdict::Miscompile, {Problem}};
}

Symptom RunOracle::describeInDiff(const DiffSides &Sides, const Version &Tgt,
                                  const OracleResult &Result,
                                  const Culprit &Pass) {
  // Only undefined behaviour is described by its instructions, which takes
  // another run to name.
  if (Result.Problem && Result.Problem->Level == Severity::Error)
    if (OracleResult Named = check(Version::given(*Sides.After));
        Named.fails() && Named.Change == Result.Change)
      return describe(Tgt, Named, Pass);
  return describe(Tgt, Result, Pass);
}

} // namespace irwhy
