#include "report/Summary.h"
#include "report/CoverageWords.h"
#include "report/FuzzWords.h"
#include "report/MistakeWords.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

using Sentences = std::vector<std::string>;

/// What follows "inconclusive, because".
static std::string describeReason(const Diagnosis &Result) {
  const std::string &Subject = Result.subject();
  switch (*Result.reason()) {
  case Reason::ProgramNotRun:
    return "the program could not be run to its end";
  case Reason::TargetNotRun:
    return "the optimized code cannot be checked";
  case Reason::TargetUnreadable:
    return "the optimized IR cannot be run";
  case Reason::MachineCodeNotRun:
    return "the machine code" + (Subject.empty() ? "" : " of " + Subject) +
           " could not be checked";
  case Reason::DiffersAtEveryLevel:
    return "the machine code differs however it is compiled, so the cause may "
           "be " +
           Subject;
  case Reason::InlineAssembly:
    return "two builds disagree around inline assembly, which the interpreter "
           "cannot run";
  case Reason::PipelineStopped:
    return "the pipeline did not reach its end";
  case Reason::CheckTurnedOff:
    return "a mistake whose check is turned off may be the cause";
  case Reason::OnlyTestFails:
    return "a failing test does not show whether the pass or the input is at "
           "fault";
  case Reason::PassPrecondition:
    return Result.Pass->Pass + " is not meant for such IR";
  case Reason::Nondeterminism:
    return (Subject.empty() ? "the input" : Subject) +
           " is nondeterministic, and may allow both behaviours";
  case Reason::InternalDifference:
    return "the difference is not visible outside the module, and a pass that "
           "sees the whole module may make such a change";
  case Reason::UncheckedAnnotation:
    return "irwhy cannot check an annotation that may be false: " + Subject;
  case Reason::IncompleteIR:
    return "the finding may be due to what the file lacks: " + Subject;
  case Reason::PassNotIsolated:
    return Result.Pass ? "the pipeline goes wrong, but " + Result.Pass->Pass +
                             " may not be the pass that causes it"
                       : "the program's behaviour changes, but that could not "
                         "be traced to one pass";
  case Reason::FunctionsNotChecked:
    return Subject +
           " that the optimized run did not call could not be checked";
  case Reason::FunctionNotReached:
    return Subject + " was never run";
  case Reason::FunctionNotRun:
    return Subject + " could not be run to its end";
  case Reason::NoDefinedInput:
    return Subject + " has undefined behaviour on the inputs that were tried";
  case Reason::NotComparable:
    return "the two versions of " + Subject +
           " cannot be compared on every input";
  case Reason::InterfaceChanged:
    return "the external interface of " + Subject + " has changed";
  case Reason::SolverDisagrees:
    return "the solver and the interpreter disagree about " + Subject;
  case Reason::StoppedAtMiscompile:
    return "the comparison stopped at a miscompile";
  case Reason::AlreadyOptimized:
    return "rustc has already optimized this IR";
  case Reason::StoppedEarly:
    return "irwhy was stopped before it had an answer";
  case Reason::ExecutionNotChecked:
    return Subject + " could not be checked";
  case Reason::TooManyExecutions:
    return "with `--opt`, `--each` takes at most " + Subject;
  case Reason::UnusableTest:
    return Result.InBuild ? "the test cannot be used to bisect the build"
                          : "the test cannot be used to bisect the pipeline";
  case Reason::OnlyScriptDecides:
    return "a script does not show whether a pass or the input is at fault";
  case Reason::NothingChanged:
    return "no function was checked";
  case Reason::RunLineNotChecked:
    return "not every command of the test could be checked";
  case Reason::NotRepeatable:
    return "the failure does not reproduce every time";
  case Reason::FileNotChecked:
    return "not every file could be checked";
  case Reason::BadInput:
    return Result.Findings.front().Message;
  }
  llvm_unreachable("every reason has words");
}

static Sentences describeInconclusive(const Diagnosis &Result) {
  Sentences Lines = {"inconclusive, because " + describeReason(Result) + "."};
  bool HasSuspect = Result.has(Code::SuspectAnnotation);
  switch (*Result.reason()) {
  case Reason::ProgramNotRun:
    if (HasSuspect && Result.has(Code::StepLimit))
      Lines.emplace_back("the optimized program soon stops, so a pass may have "
                         "deleted a loop that never ends.");
    break;
  case Reason::TargetNotRun:
    Lines.push_back("the first pass after which it cannot be checked is " +
                    Result.Pass->inWords() + ".");
    break;
  case Reason::OnlyTestFails:
    if (!Result.InBuild)
      Lines.push_back(
          Result.Pass->Pass +
          (HasSuspect
               ? " may be correct, and only rely on a false attribute or "
                 "flag in the input."
               : " may be wrong, or may exploit a mistake such as an "
                 "uninitialized read: removing attributes and flags did "
                 "not fix it."));
    break;
  case Reason::NoDefinedInput:
    Lines.emplace_back(
        "the undefined behaviour shown may well be the real mistake.");
    break;
  case Reason::NotRepeatable:
    Lines.push_back(Result.subject() + " is the last file on which it did.");
    break;
  default:
    break;
  }
  return Lines;
}

/// Nothing unless the `ok` rests on such a function.
static Sentences describeAlwaysUndefined(const Diagnosis &Result) {
  SmallVector<std::string> Names;
  for (const CheckedFunction &Each : Result.Functions)
    if (Each.WhyNotProved.is(SolverOutcome::Kind::AlwaysUndefined))
      Names.push_back("@" + Each.Name);
  if (Names.empty())
    return {};
  Sentences Lines = {
      formatv("ok, but only because {0:$[, ]} {1} undefined behaviour on every "
              "input.",
              make_range(Names.begin(), Names.end()),
              Names.size() == 1 ? "has" : "have"),
      "any target refines such a function, so that undefined behaviour may "
      "well be the real mistake."};
  if (Names.size() != Result.Functions.size())
    Lines.emplace_back(Result.evidence() == Evidence::Proved
                           ? "the solver proved the other changes correct."
                           : "the other changes are ok as far as they were "
                             "tested.");
  return Lines;
}

static Sentences describeOk(const Diagnosis &Result) {
  const CoverageSummary &Covered = Result.Covered;
  if (Result.Flattened)
    return {*Result.Flattened ? "ok, and flattened."
                              : "ok, with nothing to flatten."};
  if (Covered.HasNoCode)
    return {"ok, since it has no code."};
  if (Covered.Steps && !Covered.PassExecutions &&
      Covered.MachineCodeFor.empty())
    return {"no undefined behaviour in " + countOf(*Covered.Steps, "step") +
            "."};
  if (Covered.Steps)
    return {"ok, on this one run."};
  if (Covered.DumpedChanges)
    return {Result.evidence() == Evidence::Proved
                ? "ok, and proved."
                : "ok, as far as it was tested."};
  if (Result.Functions.empty())
    return {Covered.MachineCodeFor.empty()
                ? "ok, because no function has changed."
                : "ok, since it has no functions."};
  if (Sentences Why = describeAlwaysUndefined(Result); !Why.empty())
    return Why;
  if (Result.evidence() != Evidence::Proved)
    return {"ok, as far as it was tested."};
  return {"ok, and proved.",
          Result.Functions.size() == 1
              ? "the solver shows that @" + Result.Functions.front().Name +
                    " keeps its meaning on every input on which it is well "
                    "defined."
              : "the solver shows that the " +
                    countOf(Result.Functions.size(), "changed function") +
                    " keep their meaning on every input on which they are well "
                    "defined."};
}

static Sentences describeCodeGenFault(const Diagnosis &Result) {
  using enum CodeGenFault::Stage;
  const CodeGenFault &Fault = *Result.InCodeGen;
  const std::string &Pass = Result.Pass->Pass;
  Sentences Lines = {"the fault is in the code generator, not in " +
                     describeInput(Result) + "."};
  switch (Fault.In) {
  case IRPass:
    Lines.push_back("it is in " + Pass + ", an IR pass inside llc.");
    break;
  case Selector:
    Lines.push_back(formatv("it is in the instruction selector, {0} ({1}).",
                            Fault.Selector, Pass));
    break;
  case MachinePass:
    Lines.push_back("the code is right until " + Pass +
                    ", a machine pass, is turned on.");
    break;
  case Required:
    Lines.push_back(formatv(
        "it is in {0} ({1}), or in a later pass that cannot be turned off.",
        Fault.Selector, Pass));
    break;
  }
  if (!Fault.AvoidedBy.empty())
    Lines.push_back("`" + join(Fault.AvoidedBy, " ") + "` avoids it.");
  if (Fault.IsRightInLLVM22)
    Lines.emplace_back("LLVM 22 compiles this correctly.");
  return Lines;
}

/// What these answer depends on what they were asked before. So a fresh result
/// may differ from a cached one that is right too.
static bool cachesQueries(StringRef Analysis) {
  return is_contained({"ScalarEvolutionAnalysis", "LazyValueAnalysis",
                       "LoopAccessAnalysis", "MemoryDependenceAnalysis",
                       "MemorySSAAnalysis"},
                      Analysis);
}

static Sentences describeFault(const Diagnosis &Result) {
  bool IsMiscompile = Result.is(Verdict::Miscompile);
  if (Result.InCodeGen && IsMiscompile)
    return describeCodeGenFault(Result);
  if (!Result.Pass && !IsMiscompile)
    return {"the transformed file is not valid IR."};
  if (!Result.Pass)
    return {"the transformed function does not refine the original.",
            "on this input the original has no undefined behaviour, and cannot "
            "behave that way."};

  const Culprit &Pass = *Result.Pass;
  std::string Blame = "the fault is in " + Pass.Pass;
  if (Result.MayLackPasses)
    return {Blame + ", or in a pass next to it if the dump leaves any out.",
            "a dump from `-print-changed` would tell."};
  if (const std::optional<StaleAnalyses> &Stale = Result.Stale;
      Stale && any_of(Stale->Names, cachesQueries))
    return {formatv("{0} or in {1}, not in {2}.", Blame, Stale->UsedBy.Pass,
                    describeInput(Result)),
            formatv("{0} goes wrong only with the {1} that {2} preserved.",
                    Stale->UsedBy.Pass, join(Stale->Names, " and "), Pass.Pass),
            "either that is stale, or it is right and is used wrongly."};
  if (const std::optional<StaleAnalyses> &Stale = Result.Stale)
    return {
        Blame + ", not in " + describeInput(Result) + ".",
        formatv("it changes {0}, and says that it preserved {1}.",
                Pass.Function.empty() ? "the IR" : "@" + Pass.Function,
                Stale->Names.empty() ? "the analyses"
                                     : join(Stale->Names, " and ")),
        Stale->UsedBy.Pass +
            " then uses the stale result, and is correct if it is recomputed."};
  if (!IsMiscompile)
    return {Blame + ": it was given valid IR."};
  return {Blame + ", not in " + describeInput(Result) + ".",
          (Result.Shown ? "@" + Result.Shown->Function : "the program") +
              " runs correctly just before it, and wrongly just after."};
}

static Sentences describeAccusation(const Diagnosis &Result) {
  Sentences Lines = describeFault(Result);
  if (Result.Shown && !Result.Shown->Needs.empty())
    Lines.push_back("the input needs " + join(Result.Shown->Needs, " and ") +
                    ": none with only ordinary values was found to show it.");
  for (const Diagnosis &Other : Result.Others)
    if (Other.Shown)
      Lines.push_back("@" + Other.Shown->Function + " is miscompiled too" +
                      (Other.Pass ? ", by " + Other.Pass->Pass : "") +
                      (Other.Shown->Needs.empty()
                           ? "."
                           : ", on an input that needs " +
                                 join(Other.Shown->Needs, " and ") + "."));
  if (Result.NeedsPipeline && !Result.Stale)
    Lines.emplace_back("it fails only after the passes before it, perhaps "
                       "because of an analysis that they cached.");
  if (Result.IsHiddenAtEnd)
    Lines.emplace_back("later passes hide the difference; the instructions "
                       "above are from the IR just before this pass.");
  if (Result.Covered.Steps)
    Lines.emplace_back("it was found on a generated input; the run of the "
                       "program is not affected.");
  if (any_of(Result.Functions, [](const CheckedFunction &Each) {
        return isAccusation(Each.Answer) &&
               Each.CalledBy == CheckedFunction::Caller::HarnessOnExternalCopy;
      }))
    Lines.emplace_back(
        "inputs hardly reached that internal function, if at all, so it was "
        "made external and optimized again.");
  if (Result.Shown && !Result.Shown->TestFile.empty())
    Lines.push_back("`" + shellCommand({"lli", Result.Shown->TestFile}) +
                    "` runs both versions on this input, and fails.");
  if (!Result.WhyNoTest.empty())
    Lines.push_back("no test was written: " + Result.WhyNoTest + ".");
  if (Result.Optimized)
    Lines.emplace_back("the input also has mistakes of its own, but the pass "
                       "does this to a copy from which they were removed.");
  else if (Result.Pass &&
           any_of(drop_begin(Result.Findings), [](const Finding &Each) {
             return Each.Level == Severity::Error;
           }))
    Lines.emplace_back("the input also has a mistake of its own, but that does "
                       "not explain what the pass did.");
  return Lines;
}

/// The answer of `check`.
static Sentences describeCheck(const Diagnosis &Result) {
  auto [Checked, NotChecked] = *Result.Covered.Files;
  size_t Errors = 0, Warnings = 0;
  for (const Finding &Each : Result.Findings)
    if (Each.Kind != Code::UnreadableInput && Each.Kind != Code::Unsupported)
      ++(Each.Level == Severity::Error ? Errors : Warnings);
  Sentences Lines = {
      (Errors ? "" : nameOf(Result.verdict()).str() + ", with ") +
      countOf(Errors, "error") + " and " + countOf(Warnings, "warning") +
      " in " + countOf(Checked, "file") + "."};
  if (NotChecked)
    Lines.push_back(countOf(NotChecked, "other file") +
                    " could not be checked.");
  if (!Errors)
    Lines.emplace_back(
        "nothing was run; `irwhy run` finds more, given a `main`.");
  return Lines;
}

static std::string listFunctions(ArrayRef<std::string> Names) {
  return listOf(map_to_vector(Names, displayName));
}

static Sentences describeSearch(const BuildSearch &Search) {
  if (Search.Files.empty())
    return {};
  Sentences Lines = {formatv("the test fails with only {0} optimized, of {1}.",
                             listOf(Search.Files),
                             countOf(Search.AllFiles, "file"))};
  if (!Search.Functions.empty())
    Lines.push_back("there it is enough to optimize " +
                    listFunctions(Search.Functions) + ".");
  return Lines;
}

static std::string describeWorkaround(const Workaround &Avoided) {
  if (Avoided.OptNone.empty())
    return formatv("workaround: compile {0} with `{1}`; the test then passes.",
                   listOf(Avoided.Files), shellCommand(Avoided.Flags));
  return formatv("workaround: mark {0}{1} `optnone`; the test then passes.",
                 listFunctions(Avoided.OptNone),
                 Avoided.Files.empty() ? "" : " in " + listOf(Avoided.Files));
}

static Sentences describeRunLines(ArrayRef<CheckedRunLine> All) {
  if (All.empty())
    return {};
  Sentences Lines = {
      formatv("that is for `{0}`, in line {1}.", All[0].Command, All[0].Line)};
  for (const CheckedRunLine &Each : All.drop_front())
    Lines.push_back(formatv("`{0}`, in line {1}: {2}{3}.", Each.Command,
                            Each.Line, nameOf(Each.Answer),
                            Each.Message.empty() ? "" : ": " + Each.Message));
  return Lines;
}

std::vector<std::string> summarize(const Diagnosis &Result) {
  if (Result.Covered.Files)
    return describeCheck(Result);
  if (Result.Fuzzing) {
    Sentences Lines =
        Result.reason() ? describeInconclusive(Result) : Sentences();
    append_range(Lines, describeFuzzing(Result));
    return Lines;
  }
  Sentences Lines = Result.accuses()               ? describeAccusation(Result)
                    : Result.is(Verdict::InputBug) ? describeInputBug(Result)
                    : Result.is(Verdict::Ok) ? describeOk(Result)
                                             : describeInconclusive(Result);
  if (Result.InBuild)
    append_range(Lines, describeSearch(*Result.InBuild));
  else if (!Result.findsFault() && !Result.Covered.HasNoCode)
    append_range(Lines, describeCoverage(Result));
  append_range(Lines, describeRunLines(Result.RunLines));
  if (Result.Avoided)
    Lines.push_back(describeWorkaround(*Result.Avoided));
  if (Result.FollowsPasses)
    Lines.emplace_back(
        "the IR passes showed no fault; the IR above is what they made.");
  if (Result.findsFault() && Result.has(Code::StoppedEarly))
    Lines.emplace_back(Result.is(Verdict::InputBug) && !Result.Optimized
                           ? "that much is settled; irwhy was stopped before "
                             "it could tell whether anything else is wrong."
                           : "that much is settled, though irwhy was stopped "
                             "before it had finished.");
  if (Result.HasNothingToReduce)
    Lines.emplace_back(
        "so there is nothing to reduce, and no file was written.");
  for (std::string &Line : Lines)
    Line = demangleWithin(Line);
  return Lines;
}

static std::string describeEffect(CommandEffect Effect) {
  switch (Effect) {
  case CommandEffect::WrongIR:
    return "this command prints the wrong IR";
  case CommandEffect::WrongAssembly:
    return "this command prints the wrong assembly";
  case CommandEffect::WrongProgram:
    return "these commands build the wrong program, and run it";
  case CommandEffect::FailingTest:
    return "these commands build and run a test of that input, which fails";
  case CommandEffect::FailsUserTest:
    return "this command prints IR that fails the test";
  case CommandEffect::InvalidIR:
    return "this command fails the verifier";
  case CommandEffect::Crash:
    return "this command crashes";
  case CommandEffect::EndsProcess:
    return "this command ends in that pass";
  case CommandEffect::Hang:
    return "this command hangs";
  case CommandEffect::OutOfMemory:
    return "this command runs out of memory, so run it under `ulimit -v`";
  }
  llvm_unreachable("every effect has a sentence");
}

std::string describeReproducer(const Diagnosis &Result) {
  using enum Reproducer::Kind;
  const Reproducer &Reproduce = *Result.Reproduce;
  // `reduce` has a command to show even where the search found none.
  std::string Fallback = Result.Reduced ? "; irwhy ran this" : "";
  switch (Reproduce.What) {
  case NotTried:
    return Result.Reduced ? "this command shows it" : "";
  case PassAlone:
    return describeEffect(Reproduce.Effect);
  case WholePipeline:
    return "running " + Reproduce.Pass +
           " alone on the saved file does not reproduce it, but " +
           describeEffect(Reproduce.Effect);
  case NotFound:
    return "no plain opt command was found that reproduces it" + Fallback;
  case NoOptInstalled:
    return "LLVM 22's opt is not installed, so no command was tried" + Fallback;
  case PassNotReached:
    return "the pipeline did not reach that pass a second time" + Fallback;
  case NotSaved:
    return "the IR could not be saved (" + Reproduce.SaveError +
           "); choose another place with `--save-dir`" + Fallback;
  }
  llvm_unreachable("every outcome has a sentence");
}

std::string describeEvent(const TraceResult &Traced,
                          const TraceResult::Event &Each) {
  using enum TraceResult::Event::Kind;
  switch (Each.What) {
  case Changed:
    return "changed it";
  case Rewrote:
    return "rewrote it";
  case Moved:
  case RewroteAndMoved:
    return (Each.What == Moved ? "moved it " : "rewrote it, and moved it ") +
           (Each.From == Each.To ? "within " + Each.To
                                 : "from " + Each.From + " to " + Each.To);
  case Replaced:
    return "replaced it with " + Each.Replacement;
  case Deleted:
    return "deleted it";
  case DeletedWithUses:
    return "deleted it, and deleted or rewrote all that used it";
  case DeletedOrLost:
    return "deleted it, or changed it too much to follow";
  case DeletedFunction:
    return Traced.Instruction ? "deleted " + displayName(Traced.Function) +
                                    ", of which only inlined copies may remain"
                              : "deleted the function";
  }
  llvm_unreachable("every event has a sentence");
}

std::string summarize(const TraceResult &Traced) {
  if (Traced.Stopped && Traced.Stopped->Kind == Code::StoppedEarly)
    return "nothing was traced.";
  std::string Executions = countOf(Traced.PassExecutions, "pass execution");
  if (!Traced.Instruction)
    return formatv("{0} of {1} changed {2}.",
                   Traced.Events.empty() ? "none"
                                         : utostr(Traced.Events.size()),
                   Executions, displayName(Traced.Function));
  if (Traced.Events.empty())
    return "no pass changed it, in " + Executions + ".";
  if (Traced.FinalText)
    return "in the end it is `" + *Traced.FinalText + "`.";
  return "its trace ends at " + Traced.Events.back().Pass.Pass + ".";
}

} // namespace irwhy
