// Compares the optimized program with an input that ran clean, and where they
// differ, finds the step.
//
// A pass is accused only when all of this holds:
//   - the program is right just before the step, however its choices go;
//   - it is wrong just after, in a way that no open choice could explain;
//   - it is still wrong without the promises that the interpreter cannot check.

#include "explain/Case.h"
#include "refine/Behaviour.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {
namespace {

enum class Standing : uint8_t {
  Right,
  Wrong,
  /// It differs, but the input's open choices may allow that.
  Open,
  /// It could not be run to its end.
  Unknown,
};

struct Trial {
  Standing Result = Standing::Unknown;
  std::string Change = {};
  std::optional<Finding> Problem = {};
  bool Froze = false;
};

class Prosecutor {
public:
  Prosecutor(const Case &Asked, const exec::Outcome &Reference,
             const PipelineRun &Whole)
      : Asked(Asked), Reference(Reference), Whole(Whole) {}

  Report run();

private:
  Trial tryModule(const LoadedModule *IR, bool Patiently = false);
  Trial tryAfter(unsigned Steps) {
    return tryModule(Asked.after(Steps).IR.get());
  }
  bool chooseFailingVariant(const LoadedModule &IR);
  const exec::Outcome &recorded();
  std::optional<Report> judgeInputAgain();
  unsigned findStep(bool EndIsWrong);
  bool restsOnUncheckedPromises(const Step &Which);
  Trial tryPipeline(const LoadedModule &IR, StringRef Passes);

  Report acquit() const;
  Report accuse(const Step &Which, const Trial &After);
  Report doubt(const Step &Which, const Trial &After, bool RestsOnPromises);

  const Case &Asked;
  const exec::Outcome &Reference;
  const PipelineRun &Whole;
  const Variant *Chosen = allVariants().begin();
  std::optional<exec::Outcome> Recorded;
};

const exec::Outcome &Prosecutor::recorded() {
  if (!Recorded) {
    exec::RunOptions Options = Asked.Options.Run;
    Options.Record = true;
    Recorded = examineModule(*Asked.Input.Loaded, Options);
    // Flags such as -denormal-fp-math leave more open before any pass runs.
    if (!Recorded->Decided)
      if (Snapshot Start = Asked.after(0); Start.IR)
        Recorded->Decided = examineModule(*Start.IR, Options).Decided;
  }
  return *Recorded;
}

Trial Prosecutor::tryModule(const LoadedModule *IR, bool Patiently) {
  if (!IR)
    return {};
  // A miscompiled program often spins, and the search runs it many times.
  constexpr uint64_t SpareSteps = 20'000'000;
  exec::RunOptions Options = Asked.Options.Run;
  if (!Patiently)
    Options.Limit.Steps =
        std::min(Options.Limit.Steps, (8 * Reference.Steps) + SpareSteps);
  exec::Outcome Run = examineModule(*IR, Options, *Chosen);
  auto [Compared, Change] = compareBehaviour(Reference, Run);
  Standing Result = Compared == Comparison::Kind::Same      ? Standing::Right
                    : Compared == Comparison::Kind::Unknown ? Standing::Unknown
                    : choiceMayExplain(recorded(), Run)     ? Standing::Open
                                                            : Standing::Wrong;
  return {Result, Change, Run.Problem, Run.Froze};
}

/// Returns whether there are choices under which \p IR is wrong.
bool Prosecutor::chooseFailingVariant(const LoadedModule &IR) {
  const Variant *Before = Chosen;
  for (const Variant &Other : allVariants()) {
    Chosen = &Other;
    if (Chosen != Before && tryModule(&IR).Result == Standing::Wrong)
      return true;
  }
  Chosen = Before;
  return false;
}

/// The input may have been lucky in the choices of its first run.
std::optional<Report> Prosecutor::judgeInputAgain() {
  for (const Variant &Other : allVariants().drop_front()) {
    exec::Outcome Run =
        examineModule(*Asked.Input.Loaded, Asked.Options.Run, Other);
    if (Run.How != exec::Outcome::Ending::Undefined) {
      // Seeing the input vary outranks a recording that says it cannot.
      if (compareBehaviour(Reference, Run).Result ==
              Comparison::Kind::Differs &&
          !choiceMayExplain(recorded(), Run))
        Recorded->Decided = {
            {.Kind = Code::OpenChoice,
             .Message =
                 "what the input does depends on addresses or on `freeze`"},
            0,
            0};
      continue;
    }
    Report Result = exec::judgeRun(Run);
    Result.Program.reset();
    findExploit(Asked, Run, Other, Whole, Result);
    return Result;
  }
  return std::nullopt;
}

/// Returns how many steps it takes to make the program wrong, or failing that,
/// to make it no longer provably right.
unsigned Prosecutor::findStep(bool EndIsWrong) {
  auto IsWrong = [&](unsigned At) {
    return tryAfter(At).Result == Standing::Wrong;
  };
  auto IsNotRight = [&](unsigned At) {
    return tryAfter(At).Result != Standing::Right;
  };
  unsigned Steps = bisect(0, Whole.StepsBegun, IsNotRight);
  if (EndIsWrong && !IsWrong(Steps))
    if (unsigned Later = bisect(Steps, Whole.StepsBegun, IsWrong);
        !IsNotRight(Later - 1))
      Steps = Later;

  // An earlier step may have left a choice that only happened to go well.
  while (Steps > 1 && IsWrong(Steps)) {
    Snapshot Before = Asked.after(Steps - 1);
    if (!Before.IR || !chooseFailingVariant(*Before.IR))
      break;
    Steps = bisect(0, Steps - 1, IsNotRight);
  }
  return Steps;
}

Trial Prosecutor::tryPipeline(const LoadedModule &IR, StringRef Passes) {
  auto Other = expectedToOptional(
      Pipeline::create(IR.module(), Asked.Flags, Passes, Asked.Options.Passes));
  if (!Other)
    return {};
  return tryModule(
      takeSnapshot((*Other)->runFirst(Pipeline::AllSteps)).IR.get());
}

bool Prosecutor::restsOnUncheckedPromises(const Step &Which) {
  Snapshot Kept = Asked.after(Which.Index), Dropped = Asked.after(Which.Index);
  if (!Kept.IR || !Dropped.IR)
    return true;
  if (!dropUncheckedPromises(Dropped.IR->module()))
    return false;
  bool FailsAlone = false;
  for (const std::string &Alone : Asked.Passes->waysToRunAlone(Which)) {
    if (tryPipeline(*Dropped.IR, Alone).Result == Standing::Wrong)
      return false;
    FailsAlone |= tryPipeline(*Kept.IR, Alone).Result == Standing::Wrong;
  }
  if (FailsAlone)
    return true;
  Snapshot Start = Asked.after(0);
  return !Start.IR || (dropUncheckedPromises(Start.IR->module()) &&
                       tryPipeline(*Start.IR, Asked.Passes->text()).Result !=
                           Standing::Wrong);
}

Report Prosecutor::acquit() const {
  Report Result{.Answer = Verdict::Ok};
  Result.Summary = {"ok, on this one run.",
                    formatv("the input has no undefined behaviour in {0}, and "
                            "does the same after {1}.",
                            countOf(Reference.Steps, "step"),
                            countOf(Whole.StepsBegun, "pass execution"))};
  const Module &Input = Asked.Input.Loaded->module();
  if (all_of(Input, [](const Function &F) {
        return F.isDeclaration() || F.hasOptNone();
      }))
    Result.Summary.emplace_back(
        "but every function is `optnone`, as from clang -O0, so "
        "most passes skipped them.");
  return Result;
}

Report Prosecutor::accuse(const Step &Which, const Trial &After) {
  Report Result{.Answer = Verdict::Miscompile,
                .Pass = Asked.Passes->identify(Which)};
  addChange(Asked, Which, Result);
  Finding Problem{.Kind = Code::Miscompile,
                  .Message = formatv("after {0}, the program {1}",
                                     Result.Pass->inWords(), After.Change)};
  Problem.Where = Asked.locate(*Result.Pass);
  if (After.Problem && After.Problem->Level == Severity::Error) {
    Problem.Notes.push_back(
        {After.Problem->Message + ", " + After.Problem->Where->inWords(),
         After.Problem->Where});
    copy_if(After.Problem->Notes, std::back_inserter(Problem.Notes),
            [](const Note &Each) { return Each.Shown == Note::Style::Remark; });
  }
  Result.Findings = {Problem};
  Result.Summary = {
      "the fault is in " + Result.Pass->Pass + ", not in this file.",
      "the program runs correctly just before it, and wrongly just after."};

  auto Miscompiles = [&](const ChildResult &Opt) {
    auto Output = expectedToOptional(LoadedModule::parse(Opt.Output, ""));
    return Opt.succeeded() && Output &&
           tryModule(Output->get()).Result == Standing::Wrong;
  };
  Result.Reproduce =
      reproduce(Asked, Which, {Miscompiles, "prints the wrong IR", {"-S"}});
  return Result;
}

Report Prosecutor::doubt(const Step &Which, const Trial &After,
                         bool RestsOnPromises) {
  std::string Pass = Asked.Passes->identify(Which).inWords();
  std::string Seen = formatv("after {0}, the program {1}", Pass, After.Change);
  Report Result;
  if (RestsOnPromises) {
    Result.Findings = {
        {.Kind = Code::UncheckedPromise,
         .Message = Seen,
         .Notes = {{"that does not happen without the promises that irwhy "
                    "cannot check, "
                    "such as `noalias`, `readonly`, `memory(...)` and TBAA"}},
         .Help = "look for a promise that the program does not keep"}};
    Result.Summary = {
        "inconclusive, because a false promise in the IR may be the cause."};
  } else if (After.Result == Standing::Open) {
    Result.Findings = {recorded().Decided->Choice};
    Result.Findings.front().Notes.push_back({Seen});
    Result.Summary = {
        "inconclusive, because the input may allow both behaviours."};
  } else {
    Result.Findings = {After.Problem.value_or(
        Finding{.Kind = Code::PossiblyUndef,
                .Message = "the results cannot be compared"})};
    Result.Summary = {
        "inconclusive, because the optimized program cannot be checked.",
        formatv("the input ends after {0}; the trouble starts with {1}.",
                countOf(Reference.Steps, "step"), Pass)};
  }
  Result.Findings.front().Level = Severity::Warning;
  return Result;
}

Report Prosecutor::run() {
  progress::show("running the optimized program");
  Snapshot End = takeSnapshot(Whole);
  Trial Last = tryModule(End.IR.get());
  if (Last.Result == Standing::Unknown && Last.Problem &&
      Last.Problem->Kind == Code::StepLimit)
    Last = tryModule(End.IR.get(), /*Patiently=*/true);
  if (Last.Result == Standing::Right && Last.Froze &&
      chooseFailingVariant(*End.IR))
    Last = tryModule(End.IR.get());
  if (Last.Result == Standing::Right)
    return acquit();
  if (std::optional<Report> InputBug = judgeInputAgain())
    return *InputBug;
  if (Last.Result == Standing::Wrong)
    Last = tryModule(End.IR.get());

  Snapshot Found = Asked.after(findStep(Last.Result == Standing::Wrong));
  Trial After = tryModule(Found.IR.get());
  if (After.Result != Standing::Wrong) {
    // The last trial had the user's own limits, which its message states.
    bool UseLast = After.Result == Standing::Right ||
                   (After.Problem && After.Problem->Kind == Code::StepLimit &&
                    Last.Result == Standing::Unknown);
    return doubt(Found.Last, UseLast ? Last : After, false);
  }
  // The search takes its starting point on trust, so see that it was right.
  if (Trial Before = tryAfter(Found.Last.Index);
      Before.Result != Standing::Right)
    return doubt(Found.Last, {.Problem = Before.Problem}, false);
  if (restsOnUncheckedPromises(Found.Last))
    return doubt(Found.Last, After, true);
  return accuse(Found.Last, After);
}

} // namespace

Report checkBehaviour(const Case &Asked, const exec::Outcome &Reference,
                      const PipelineRun &Whole) {
  return Prosecutor(Asked, Reference, Whole).run();
}

} // namespace irwhy
