// Compares a run of the optimized program with a run of the original. If they
// differ, it bisects to the pass execution that is responsible.

#include "explain/ExplainContext.h"
#include "ir/Print.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "verdict/RunOracle.h"
#include "verdict/Suspects.h"
#include "verdict/Withhold.h"

using namespace llvm;

namespace irwhy {

static bool reachesStepLimit(const OracleResult &Result) {
  return Result.Is == Refinement::Unknown && Result.Problem &&
         Result.Problem->Kind == Code::StepLimit;
}

static OracleResult checkEnd(RunOracle &Oracle, const Version &End) {
  progress::show("running the optimized program");
  verbose::Question Logged("does the optimized program do the same?");
  OracleResult Result = Oracle.check(End);
  if (reachesStepLimit(Result))
    Result = Oracle.checkToFullLimit(End);
  Logged.answer(Result.holds()          ? "yes"
                : Result.Change.empty() ? "unknown"
                                        : "no, it " + Result.Change);
  return Result;
}

static Diagnosis explainDifference(ExplainContext &Context, RunOracle &Oracle,
                                   const OracleResult &AtEnd) {
  PassExecutions &Passes = *Context.Passes;
  if (Passes.size() == 0)
    return changedByFlagsAlone();

  Boundary Found = findFirstRejected(Passes, Oracle, AtEnd);
  // The last run had the user's own limit, which its message states.
  if (reachesStepLimit(Found.After) && AtEnd.Is == Refinement::Unknown)
    Found.After = AtEnd;
  Diagnosis Result = confirmExecution(Context, Passes, Oracle, Found);

  if (const auto &Unlucky = Oracle.undefinedRun()) {
    // A copy whose mistakes were made harmless is not the user's to mend.
    if (Passes.hasUsersFiles())
      return rankMistakes(
          Context,
          interpreterFor(Context.Options)
              .run(Context.source(), {.IsSource = true,
                                      .Variant = Unlucky->Variant,
                                      .OnMistake = AtUndefined::List}),
          Unlucky->Variant);
  } else if (Result.accuses()) {
    Result.Reproduce = reproduceOutput(Context, Passes, Found.Steps, Oracle);
    if (!Context.Options.TestFile.empty())
      Result.WhyNoTest = "the input has a `main` of its own";
  } else if (Result.reason() == Reason::Nondeterminism ||
             // Where it merely cannot be run, nothing has changed.
             (Result.reason() == Reason::TargetNotRun &&
              !Result.has(Code::Unsupported))) {
    if (std::optional<Suspects> Suspected = findSuspects(
            Passes, Context.source(), mayBeFalse,
            [&](const Version &Tgt) { return Oracle.check(Tgt).holds(); }))
      Result.Findings.push_back(std::move(Suspected->Problem));
  }
  return Result;
}

/// A user who asked about a run has little use for the details of why generated
/// inputs failed. So the unchecked functions share one finding.
static void sumUpUncheckedFunctions(Diagnosis &Result) {
  constexpr size_t MaxNamed = 3;
  auto Unchecked = to_vector(
      make_filter_range(Result.Functions, [](const CheckedFunction &Each) {
        return Each.Why.has_value();
      }));
  std::string Count = countOf(Unchecked.size(), "changed function");
  Finding Problem{
      .Kind = Code::NotCompared,
      .Message = "neither the run nor any generated input checked " + Count,
      .Level = Severity::Warning,
      .Help = "run the program on input that reaches that code, or see the "
              "details with `--function NAME`"};
  for (const CheckedFunction &Each : ArrayRef(Unchecked).take_front(MaxNamed))
    Problem.Notes.push_back({"in @" + Each.Name + ", " + Each.Message});
  if (Unchecked.size() > MaxNamed)
    Problem.Notes.push_back({"--format=json lists the others"});
  Result.Findings = {std::move(Problem)};
  Result.Shown.reset();
  Result.weaken(Reason::FunctionsNotChecked, Count);
}

std::optional<Diagnosis> compareRuns(ExplainContext &Context,
                                     const LoadedModule &Src,
                                     const exec::Outcome &Reference) {
  InterpreterExecutor Runner = interpreterFor(Context.Options);
  RunOracle Oracle(Runner, Src, Reference);
  OracleResult AtEnd = checkEnd(Oracle, Context.Passes->end());
  if (AtEnd.holds())
    return std::nullopt;
  if (AtEnd.fails())
    Context.Options.SoFar->noteDifference("program", AtEnd.Change);
  return explainDifference(Context, Oracle, AtEnd);
}

/// Past a mistake, the optimized program may well spin.
static uint64_t stepsAfterPasses(const exec::Outcome &Run) {
  constexpr uint64_t SpareSteps = 20'000'000;
  return (8 * Run.Steps) + SpareSteps;
}

/// The functions that the program calls if it is optimized with none of
/// \p Names inlined. None, unless it then does what it did in \p Run.
static StringSet<> findTestedWithoutInlining(const ExplainContext &Context,
                                             const exec::Outcome &Run,
                                             ArrayRef<std::string> Names) {
  std::unique_ptr<PassExecutions> Again =
      Context.Passes->runOn(withoutInlining(Context.Passes->input(), Names));
  std::shared_ptr<const LoadedModule> Tgt =
      Again ? Again->end().load() : nullptr;
  if (!Tgt)
    return {};
  StringSet<> Entered;
  exec::Outcome Optimized =
      interpreterFor(Context.Options)
          .run(*Tgt, {.MaxSteps = stepsAfterPasses(Run), .Entered = &Entered});
  if (compareBehaviour(Run, Optimized).Result != Comparison::Kind::Same)
    return {};
  return Entered;
}

/// Those of the functions that the original's \p Run has \p Entered which the
/// runs have tested. A function that is inlined may keep a body for other
/// modules, and the optimized program then never runs that body.
/// \p InTarget has those that it calls, or none if that is not known yet.
static StringSet<> findTestedByRun(const ExplainContext &Context,
                                   const exec::Outcome &Run,
                                   StringSet<> Entered, StringSet<> InTarget) {
  std::shared_ptr<const LoadedModule> Tgt =
      Context.Options.ChecksOnlyRun ? nullptr : Context.Passes->end().load();
  if (!Tgt)
    return Entered;
  SmallVector<std::string> Kept;
  for (const Function &F : Tgt->module())
    if (std::string Name = functionName(F);
        !F.isDeclaration() && !F.isDiscardableIfUnused() &&
        Name != Context.Options.Run.Entry && Entered.contains(Name))
      Kept.push_back(std::move(Name));
  if (Kept.empty())
    return Entered;

  progress::show("finding the functions that the optimized program calls");
  if (InTarget.empty())
    interpreterFor(Context.Options)
        .run(*Tgt, {.MaxSteps = stepsAfterPasses(Run),
                    .OnMistake = AtUndefined::Ignore,
                    .Entered = &InTarget});
  erase_if(Kept, [&](StringRef Name) { return InTarget.contains(Name); });
  // Generated inputs cannot test a coroutine, or what calls one.
  if (!Kept.empty() && Run.finished() && Run.Mistakes.empty() &&
      Context.source().module().getFunction("llvm.coro.begin"))
    InTarget = findTestedWithoutInlining(Context, Run, Kept);
  for (const std::string &Name : Kept)
    if (!InTarget.contains(Name))
      Entered.erase(Name);
  return Entered;
}

Diagnosis checkFaultyProgram(ExplainContext &Context, const exec::Outcome &Run,
                             const StringSet<> &Entered) {
  // While it is held, the steps below share it.
  std::shared_ptr<const LoadedModule> Tgt = Context.Passes->end().load();
  StringSet<> InTarget;
  Diagnosis Ranked = rankMistakes(Context, Run, /*Variant=*/0, &InTarget);
  Context.Options.SoFar->noteVerdict(Ranked);
  if (Ranked.accuses() || !Ranked.Optimized)
    return Ranked;

  // A mistake in one place does not excuse a pass in another. The run has
  // tested the functions that it called only if it left no difference
  // unexplained.
  bool IsExplained = Ranked.Optimized == OptimizedRun::BehavesAlike ||
                     Ranked.Optimized == OptimizedRun::DiffersByMistake;
  StringSet<> Tested = findTestedByRun(Context, Run, Entered, InTarget);
  Diagnosis Compared = checkFunctions(Context, IsExplained ? &Tested : nullptr);
  if (Compared.accuses()) {
    for (Finding &Each : Ranked.Findings) {
      // It was named only for want of another cause.
      if (!IsExplained && Each.Exploited)
        Each.Exploited.emplace();
      Compared.Findings.push_back(std::move(Each));
    }
    return Compared;
  }
  Ranked.Functions = std::move(Compared.Functions);
  if (!Run.finished())
    erase_if(Ranked.Functions, [](const CheckedFunction &Each) {
      return Each.CalledBy == CheckedFunction::Caller::Program;
    });
  return Ranked;
}

/// Most optimized programs do, and then one run is enough.
static bool plainlyAgrees(ExplainContext &Context, const LoadedModule &Tgt,
                          const exec::Outcome &Reference,
                          StringSet<> &Entered) {
  progress::show("running the optimized program");
  verbose::Question Logged("does one run show that the two agree?");
  exec::Outcome Run =
      runOptimized(Context, Tgt, stepsAfterPasses(Reference), Entered);
  bool Agrees = !Run.Froze && compareBehaviour(Reference, Run).Result ==
                                  Comparison::Kind::Same;
  Logged.answer(Agrees ? "yes" : "no");
  return Agrees;
}

Diagnosis checkProgram(ExplainContext &Context, const exec::Outcome &Reference,
                       const StringSet<> &Entered) {
  std::shared_ptr<const LoadedModule> Tgt = Context.Passes->end().load();
  StringSet<> InTarget;
  if (!Tgt || !plainlyAgrees(Context, *Tgt, Reference, InTarget)) {
    if (std::optional<Diagnosis> Differs =
            compareRuns(Context, Context.source(), Reference))
      return std::move(*Differs);
  }

  Context.Options.SoFar->noteSameRun(Context.Passes->size());

  // The run says nothing about the functions that it did not call.
  StringSet<> Tested = findTestedByRun(Context, Reference, Entered, InTarget);
  Diagnosis Result = checkFunctions(Context, &Tested);
  // A difference that was traced to a pass is shown as it is.
  if (Result.reason() && !Result.Pass &&
      !is_contained({Reason::InterfaceChanged, Reason::TargetUnreadable},
                    *Result.reason()))
    sumUpUncheckedFunctions(Result);
  Result.dropProof();
  Result.Covered.Steps = Reference.Steps;
  Result.Covered.Threads = Reference.Schedule.Threads;
  Result.Covered.HadUntrackedPointers = Reference.HadUntrackedPointers;
  return Result;
}

std::optional<Finding> findDeletedLoop(const ExplainContext &Context,
                                       const exec::Outcome &Endless) {
  constexpr uint64_t ShortRun = 50'000'000;
  InterpreterExecutor Runner = interpreterFor(Context.Options);
  auto GoesOn = [&](const Version &Tgt) {
    std::shared_ptr<const LoadedModule> IR = Tgt.load();
    return IR && Runner.run(*IR, {.MaxSteps = ShortRun}).How ==
                     exec::Outcome::Ending::GaveUp;
  };
  if (GoesOn(Context.Passes->end()))
    return std::nullopt;
  std::optional<Suspects> Found = findSuspects(
      *Context.Passes, Context.source(),
      [&](const Annotation &Each) {
        return Endless.NeverEnds ? mayBeFalse(Each)
                                 : Each.How == Checking::OfProgress;
      },
      GoesOn);
  return Found ? std::optional(Found->Problem) : std::nullopt;
}

} // namespace irwhy
