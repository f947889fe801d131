// The top level of `irwhy explain`. A pass that crashes is at fault whatever
// the input does when it runs. Otherwise the input is checked first, since a
// pass may do anything to a program that has undefined behaviour. Only then is
// the optimized program compared with it: by running `main` if there is one,
// and else function by function.
//
// The passes run in the background, and are waited for only once the input has
// run. Other work that needs only the input begins early too, on spare cores.

#include "explain/ExplainContext.h"
#include "explain/codegen/CodeGen.h"
#include "explain/removed/RemovedChecks.h"
#include "ir/Rust.h"
#include "pipeline/PassText.h"
#include "support/Invariant.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

static Finding explainFixpoint(PassExecutions &Passes) {
  return {
      .Kind = Code::InstCombineFixpoint,
      .Message =
          formatv("opt would stop with \"did not reach a fixpoint\" in {0}",
                  Passes.identify(Passes.end().Made.Last).inWords()),
      .Level = Severity::Warning,
      .Notes = {{"that is a self-test for LLVM's developers, which fails on "
                 "most real programs. It is not a crash, and -O2 turns it off"},
                {"irwhy went on with it turned off"}},
      .Help = "write `instcombine<no-verify-fixpoint>`"};
}

static Error startPipeline(ExplainContext &Context, StringRef Passes) {
  progress::show("starting the passes");
  SmallVector<const LoadedModule *, 1> Files = {&Context.source()};
  if (!Context.Flags.LinkTimeOptimization)
    Files = Context.source().parts();
  return PassExecutions::start(Files, Context.Flags, Passes,
                               Context.Options.Passes)
      .moveInto(Context.Passes);
}

/// Returns whether it reaches its end.
static bool finishPipeline(ExplainContext &Context) {
  auto MissesFixpoint = [&] {
    Context.Passes->finish();
    return StringRef(Context.Passes->end().Made.Message)
        .contains("did not reach a fixpoint");
  };
  if (MissesFixpoint() && !Context.Fixpoint) {
    Context.Fixpoint = explainFixpoint(*Context.Passes);
    Context.Begun = {};
    // It may come from somewhere other than `-passes=`, where it cannot be
    // turned off.
    if (errorToBool(startPipeline(
            Context, withoutFixpointCheck(Context.Flags.Passes))) ||
        MissesFixpoint())
      Context.Fixpoint->Notes.pop_back();
  }
  return Context.Passes->end().exists();
}

Error runPipeline(ExplainContext &Context) {
  if (Error Failure = startPipeline(Context, Context.Flags.Passes))
    return Failure;
  finishPipeline(Context);
  if (const PipelineRun &Whole = Context.Passes->end().Made;
      Context.Flags.Opt && !Whole.reached() && Whole.PassesBegun == 0 &&
      Whole.Child.How == ChildResult::Ending::Exited)
    return badUsage(StringRef(Whole.Message).trim().split('\n').first);
  return Error::success();
}

/// For a program that could not be run to its end, as \p AsRun says. Its
/// functions may show a miscompile, but they cannot make it `ok`.
static Diagnosis checkItsFunctions(ExplainContext &Context, Diagnosis AsRun) {
  noteStaticMistake(Context);
  Diagnosis Compared = checkFunctions(Context);
  if (Compared.findsFault())
    return Compared;
  if (AsRun.has(Code::Unsupported))
    copy_if(Compared.Findings, std::back_inserter(AsRun.Findings),
            [](const Finding &Each) { return Each.Kind != Code::Unsupported; });
  AsRun.Functions = std::move(Compared.Functions);
  AsRun.Covered = std::move(Compared.Covered);
  return AsRun;
}

/// \p AsRun is what the input's own run has shown.
static Diagnosis explainFailureOf(const ExplainContext &Context,
                                  Diagnosis AsRun) {
  Diagnosis Failure = explainFailure(Context);
  if (!AsRun.is(Verdict::InputBug))
    return Failure;
  if (!Failure.accuses())
    std::swap(Failure, AsRun);
  append_range(Failure.Findings, AsRun.Findings);
  return Failure;
}

static Diagnosis diagnoseOwnRun(const LoadedModule &IR,
                                const ExplainOptions &Options,
                                const exec::Outcome &Run) {
  Diagnosis Result =
      checkLayoutDependence(IR, Options, Run).value_or(diagnoseRun(Run));
  Result.Covered.HasChecksOff = !Options.Unchecked.empty();
  Result.Covered.HasNativeLibraries = bool(Options.Run.Libraries);
  Options.SoFar->noteVerdict(Result);
  return Result;
}

/// \p WasRun is set if `main` ran to its end.
static Diagnosis explainProgram(ExplainContext &Context, bool &WasRun) {
  progress::show("running the input");
  verbose::Question Logged("does the input run to its end?");
  auto Diagnose = [&](const exec::Outcome &Run) {
    return diagnoseOwnRun(Context.source(), Context.Options, Run);
  };
  prepareToRunOptimized(Context);
  auto Start = std::chrono::steady_clock::now();
  StringSet<> Entered;
  exec::Outcome Reference =
      interpreterFor(Context.Options)
          .run(Context.source(), {.IsSource = true,
                                  .OnMistake = AtUndefined::List,
                                  .Entered = &Entered,
                                  .OnFirstMistake = Diagnose});
  Context.Begun.WorthWaiting = std::chrono::steady_clock::now() - Start;
  WasRun = Reference.finished();
  Logged.answer(WasRun ? "yes" : "no, " + Reference.Problem->Message);
  Diagnosis AsRun = Diagnose(Reference);

  // A short run is not worth a second reading of the module.
  constexpr std::chrono::milliseconds ShortRun(200);
  if (!AsRun.is(Verdict::Ok) || Context.Begun.WorthWaiting < ShortRun)
    Context.Begun.OptimizedRun.reset();
  prepareToCheckFunctions(Context, WasRun ? &Entered : nullptr);
  if (!finishPipeline(Context))
    return explainFailureOf(Context, std::move(AsRun));
  if (AsRun.is(Verdict::Ok))
    Context.Reference = Reference;
  if (!AsRun.findsFault())
    prepareToCheckCodeGen(Context);
  if (AsRun.is(Verdict::Ok))
    return checkProgram(Context, Reference, Entered);
  if (!Reference.Mistakes.empty() && !AsRun.has(Code::MissingDataLayout))
    return checkFaultyProgram(Context, Reference, Entered);
  if (AsRun.findsFault() || Reference.Problem->Kind == Code::PossiblyUndef)
    return AsRun;
  if (Reference.Problem->Kind == Code::StepLimit)
    if (std::optional<Finding> Suspects = findDeletedLoop(Context, Reference))
      AsRun.Findings.push_back(std::move(*Suspects));
  return checkItsFunctions(Context, std::move(AsRun));
}

static Diagnosis interpret(ExplainContext &Context, bool &WasRun) {
  const std::string &Name = Context.Options.Run.Entry;
  std::optional<Finding> NoEntry = checkLastingEntry(Context.source(), Name);
  if (Context.Options.Functions.empty() && !NoEntry)
    return explainProgram(Context, WasRun);
  prepareToCheckFunctions(Context);
  if (!Context.Options.AsksOnlyAboutPasses)
    prepareToFindRemovedChecks(Context);
  noteStaticMistake(Context);
  if (!finishPipeline(Context))
    return explainFailure(Context);
  prepareToCheckCodeGen(Context);
  // There is a program, but irwhy cannot start it.
  if (const Function *Entry = Context.source().module().getFunction(Name);
      Context.Options.Functions.empty() && Entry && !Entry->isDeclaration() &&
      !Entry->isDiscardableIfUnused())
    return checkItsFunctions(
        Context, Diagnosis::inconclusive(Reason::ProgramNotRun, {*NoEntry}));
  return checkFunctions(Context);
}

/// `rustc -O --emit=llvm-ir` writes the IR after its passes, which few expect.
static void adviseToStartEarlier(const LoadedModule &IR, Diagnosis &Result) {
  if (Result.findsFault() || IR.isFromSource() || !isFromRustc(IR.module()) ||
      !IR.looksOptimized())
    return;
  Result.Findings.push_back(
      {.Kind = Code::NotCompared,
       .Message = "rustc has already optimized this IR, so it says nothing of "
                  "the source or of rustc's passes",
       .Level = Severity::Warning,
       .Help = "start earlier: give irwhy the .rs file or the Cargo.toml, or "
               "add `-C no-prepopulate-passes` to rustc's flags"});
  if (Result.is(Verdict::Ok))
    Result.weaken(Reason::AlreadyOptimized);
}

Diagnosis diagnoseInvalid(const InputFile &Invalid) {
  return Diagnosis::inputBug(Invalid.Findings, Evidence::Tested);
}

Diagnosis runInput(const InputFile &Input, const ExplainOptions &Options) {
  progress::show("running the program");
  auto Diagnose = [&](const exec::Outcome &Run) {
    return diagnoseOwnRun(*Input.Loaded, Options, Run);
  };
  exec::Outcome Run = interpreterFor(Options).run(
      *Input.Loaded,
      {.IsSource = true,
       .OnMistake = Options.KeepsGoing ? AtUndefined::List : AtUndefined::Stop,
       .OnFirstMistake = Diagnose});
  Diagnosis Result = Diagnose(Run);
  focusOnBlockedRun(Result);
  adviseToStartEarlier(*Input.Loaded, Result);
  Result.CouldKeepGoing = Run.CouldGoOn && Result.is(Verdict::InputBug);
  Result.Program = {std::move(Run.Stdout), std::move(Run.Stderr),
                    Run.finished() ? std::optional(Run.Status) : std::nullopt};
  return Result;
}

Expected<Diagnosis> explain(const InputFile &Input, const OptFlags &Flags,
                            const ExplainOptions &Options) {
  ExplainContext Context{Input, Flags, Options};
  Expected<Diagnosis> Result = explain(Context);
  if (Result && !Options.Test.empty())
    saveStandAlone(Context, *Result);
  return Result;
}

Expected<Diagnosis> explain(ExplainContext &Context) {
  if (!Context.Input.isValid())
    return diagnoseInvalid(Context.Input);
  const ExplainOptions &Options = Context.Options;
  if (Options.OnlyCodeGen)
    return checkCodeGen(Context.Input, Options);
  // Another `opt` has to run to say whether it takes the flags.
  if (Error Failure = Context.Flags.Opt
                          ? runPipeline(Context)
                          : startPipeline(Context, Context.Flags.Passes))
    return Failure;

  bool WasRun = false;
  auto Interpret = [&] {
    Diagnosis Result = interpret(Context, WasRun);
    return applyRules(Context, std::move(Result), WasRun);
  };
  Diagnosis Result = Options.Test.empty() || !finishPipeline(Context)
                         ? Interpret()
                         : checkWithTest(Context, Interpret);
  Context.Begun = {.CodeGen = std::move(Context.Begun.CodeGen)};
  bool ReachesEnd = Context.Passes->end().exists();
  if (Options.ChecksEach && ReachesEnd && !Result.accuses())
    Result = checkEachExecution(Context, std::move(Result));
  assertInvariant(ReachesEnd || !Result.is(Verdict::Ok),
                  "a pipeline that stops early is not ok");

  if (ReachesEnd)
    Result.Covered.PassExecutions = Context.Passes->size();
  Result.Covered.HasChecksOff = !Options.Unchecked.empty();
  Result.Covered.HasLibraries = WasRun && Options.LinkedWith;
  Result.Covered.HasNativeLibraries = WasRun && Options.Run.Libraries;
  Result.Covered.IsAllOptNone =
      all_of(Context.source().module(), [](const Function &F) {
        return F.isDeclaration() || F.hasOptNone();
      });
  Result.Covered.HasNoCode = Context.source().module().global_values().empty();
  if (Context.Fixpoint)
    Result.Findings.push_back(*Context.Fixpoint);
  focusOnBlockedRun(Result);
  // Whoever names single passes means this very IR.
  if (StringRef Passes = Context.Flags.Passes;
      Passes.starts_with("default<") || Passes.starts_with("-O"))
    adviseToStartEarlier(Context.source(), Result);
  Result = goOnIntoCodeGen(Context, std::move(Result));
  Context.Begun = {};
  return Result;
}

} // namespace irwhy
