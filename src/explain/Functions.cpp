// The two ends of the pipeline are compared function by function. An input on
// which they differ is then used to bisect the pass executions.

#include "explain/Compare.h"
#include "explain/ExplainContext.h"
#include "explain/Listing.h"
#include "ir/Print.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "verdict/Withhold.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy {

static Diagnosis unreadable() {
  return Diagnosis::inconclusive(
      Reason::TargetUnreadable,
      {{.Kind = Code::NotCompared,
        .Message = "LLVM 22 cannot read what the pipeline wrote",
        .Level = Severity::Warning}});
}

/// With \p NumPasses, \p Src and \p Tgt are the IR just before and after that
/// execution. Without, they are the input and the output of \p Passes.
static ComparisonSummary
compareVersions(const ExplainContext &Context, PassExecutions &Passes,
                const LoadedModule &Src, const LoadedModule &Tgt,
                const ComparisonOptions &Options,
                std::optional<unsigned> NumPasses = {}) {
  ModuleComparison Comparison(Src, Tgt, Options);
  while (Counterexample *Wrong = Comparison.next()) {
    FunctionOracle Oracle(*Wrong, Options.Harness);
    OracleResult AtEnd = Oracle.firstResult();
    if (Passes.size() == 0) {
      Comparison.record(changedByFlagsAlone());
      continue;
    }
    Context.Options.SoFar->noteDifference(operandName(Wrong->Checker.Root),
                                          AtEnd.Change);
    // With a check turned off, many functions may differ for that reason alone,
    // and each bisection runs the pipeline a dozen times.
    if (std::optional<Diagnosis> Excused =
            NumPasses ? std::nullopt : Oracle.checkSource()) {
      Symptom Seen = Oracle.describe(Passes.end(), AtEnd, std::nullopt);
      Excused->Findings = std::move(Seen.Findings);
      Excused->Findings.front().Kind = Code::NotCompared;
      Excused->Shown = std::move(Seen.Shown);
      Comparison.record(std::move(*Excused));
      continue;
    }
    Boundary Found =
        NumPasses ? Boundary{*NumPasses,
                             Oracle.check(Passes.at(*NumPasses - 1)), AtEnd}
                  : findFirstRejected(Passes, Oracle, AtEnd);
    Diagnosis Result = confirmExecution(Context, Passes, Oracle, Found);
    if (Result.accuses()) {
      putFirst(Result.Findings.front().Where->Function, Result.Diff);
      Result.Reproduce = reproduceOutput(Context, Passes, Found.Steps, Oracle);
      if (!Comparison.hasAccused())
        emitTest(Context.Options, Oracle, Passes.at(Found.Steps), Result);
    }
    Comparison.record(std::move(Result));
  }
  return Comparison.summarize();
}

static ComparisonOptions optionsForEnds(const ExplainContext &Context,
                                        const StringSet<> *RanInProgram) {
  ComparisonOptions Options = comparisonOptions(Context.Options);
  Options.SoFar = Context.Options.SoFar.get();
  Options.RanInProgram = RanInProgram;
  Options.SkipsRustLibrary = RanInProgram && Context.Options.LinkedWith;
  // The user asked about the run, so the functions that it did not call get
  // only the small budget that they would have in a large module.
  constexpr size_t FunctionsOfLargeModule = 200;
  if (RanInProgram)
    Options.OtherFunctions = FunctionsOfLargeModule;
  return Options;
}

static bool containsPointer(const Type *Ty) {
  return Ty->isPointerTy() || any_of(Ty->subtypes(), containsPointer);
}

/// The internal variables that may get a pointer at run time. Most are null
/// until the program has set itself up, and no input gets past a use of them.
static std::vector<std::string> findPointerVariables(const Module &IR) {
  std::vector<std::string> Names;
  for (const GlobalVariable &Each : IR.globals()) {
    GlobalStatus Uses;
    if (Each.hasLocalLinkage() && Each.hasName() && !Each.isConstant() &&
        containsPointer(Each.getValueType()) &&
        (GlobalStatus::analyzeGlobal(&Each, Uses) ||
         Uses.StoredType != GlobalStatus::NotStored))
      Names.push_back(Each.getName().str());
  }
  return Names;
}

/// Each function that the inputs may fail to reach is made external, and not
/// just those that they do. So the copy's pipeline need not wait for them.
static void startExternalCopy(ExplainContext &Context,
                              const ComparisonOptions &Options) {
  std::vector<std::string> Names;
  for (const Function &F : Context.source().module())
    if (F.isDiscardableIfUnused() && Options.selects(F) && !Options.hasRun(F) &&
        !Options.skips(F))
      Names.push_back(functionName(F));
  if (!Names.empty())
    append_range(Names, findPointerVariables(Context.source().module()));
  ExplainContext::Ahead &Begun = Context.Begun;
  if (Names == Begun.MadeExternal)
    return;
  progress::show("starting the passes on a copy with external functions");
  Begun.ExternalCopy.reset();
  if (!Names.empty())
    Begun.ExternalCopy =
        Context.Passes->startOn(withExternal(Context.Passes->input(), Names));
  Begun.MadeExternal = std::move(Names);
}

void prepareToCheckFunctions(ExplainContext &Context,
                             const StringSet<> *RanInProgram) {
  if (countCores() > 1 && !Context.Flags.Opt && !Context.Options.ChecksOnlyRun)
    startExternalCopy(Context, optionsForEnds(Context, RanInProgram));
}

/// Passes inline an internal function, or fit it to its callers, so it can be
/// tested only through them. Where no input leads far into it, it is tested in
/// a copy of the module in which it is external.
static void compareAsExternal(ExplainContext &Context,
                              ComparisonOptions Options,
                              ComparisonSummary &Summary) {
  std::vector<std::string> Names = Summary.notReached();
  if (Names.empty() || Summary.Accusation)
    return;
  startExternalCopy(Context, Options);
  Options.Functions = std::move(Names);
  Options.OtherFunctions += Summary.Functions.size() - Options.Functions.size();
  Options.ForInternals = ComparisonOptions::Internals::MadeExternal;
  verbose::Question Logged(
      "do the " + countOf(Options.Functions.size(), "function") +
      " that inputs hardly reached differ once they are external?");
  std::unique_ptr<PassExecutions> Again = std::move(Context.Begun.ExternalCopy);
  Context.Begun.MadeExternal.clear();
  if (!Again)
    return;
  Again->finish();
  progress::show("finding the functions that have changed");
  std::shared_ptr<const LoadedModule> Tgt = Again->end().load();
  if (!Tgt)
    return;
  for (std::string &Name : findPointerVariables(Context.source().module()))
    if (const GlobalVariable *Kept = Tgt->module().getGlobalVariable(Name);
        Kept && !Kept->isConstant())
      Options.Harness.Exposed.push_back(std::move(Name));
  Summary.adopt(
      compareVersions(Context, *Again, Context.source(), *Tgt, Options));
  if (Summary.Accusation)
    Context.Passes = std::move(Again);
}

Diagnosis checkFunctions(ExplainContext &Context,
                         const StringSet<> *RanInProgram) {
  if (Context.Options.ChecksOnlyRun)
    return Diagnosis::ok(Evidence::Tested);
  progress::show("finding the functions that have changed");
  std::shared_ptr<const LoadedModule> Tgt = Context.Passes->end().load();
  if (!Tgt)
    return unreadable();
  ComparisonOptions Options = optionsForEnds(Context, RanInProgram);
  ComparisonSummary Summary = compareVersions(Context, *Context.Passes,
                                              Context.source(), *Tgt, Options);
  Tgt.reset();
  compareAsExternal(Context, Options, Summary);
  return std::move(Summary).diagnose();
}

Diagnosis checkExecution(const ExplainContext &Context, const PassId &Which,
                         const ComparisonOptions &Options) {
  PassExecutions &Passes = *Context.Passes;
  unsigned NumPasses = Passes.countBefore(Which) + 1;
  std::shared_ptr<const LoadedModule> Src = Passes.at(NumPasses - 1).load(),
                                      Tgt = Passes.at(NumPasses).load();
  if (!Src || !Tgt)
    return unreadable();
  return compareVersions(Context, Passes, *Src, *Tgt, Options, NumPasses)
      .diagnose();
}

} // namespace irwhy
