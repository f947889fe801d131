// The top level of `irwhy codegen`. As in `explain`, a crash is llc's fault
// whatever the input does when it runs. Otherwise the machine code is held
// against the interpreter: on one run of `main` if there is one, and else
// function by function.

#include "explain/codegen/CodeGen.h"
#include "explain/Compare.h"
#include "explain/ExplainContext.h"
#include "explain/codegen/CodeGenContext.h"
#include "ir/Print.h"
#include "refine/counterexample/Present.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "verdict/RunOracle.h"

using namespace llvm;
using namespace irwhy::codegen;

namespace irwhy {

Version CodeGenContext::versionOf(std::shared_ptr<MachineCode> Compiled) const {
  Version Result = Version::given(Copy ? *Copy : source());
  Result.Made = classifyRun(Compiled->Compiled);
  Result.Code = std::move(Compiled);
  return Result;
}

static Diagnosis notRun(Finding Why) {
  return Diagnosis::inconclusive(Reason::MachineCodeNotRun, {std::move(Why)});
}

static refine::ComparisonSummary
compareFunctions(const CodeGenContext &Context,
                 const refine::ComparisonOptions &Options) {
  refine::ModuleComparison Comparison(Context.source(), *Context.Copy, Options);
  while (refine::Counterexample *Wrong = Comparison.next()) {
    FunctionOracle Oracle(*Wrong, Options.Harness);
    Diagnosis Result = explainWrongCode(Context, Oracle, Oracle.firstResult(),
                                        &Wrong->Checker.Root);
    if (Result.accuses() && Context.Options.TriesCommands)
      if (std::optional<std::string> Test = expectedToOptional(
              refine::writeMachineTest(Wrong->Checker, Wrong->Tried)))
        if (auto Commands = reproduceWithProgram(Context, *Test))
          Result.Reproduce = std::move(Commands);
    Comparison.record(std::move(Result));
  }
  return Comparison.summarize();
}

/// Some variables hold what no generated input does, such as the address of a
/// block. A function that got no input for that is tried as the module starts.
static void compareWithInitializers(const CodeGenContext &Context,
                                    refine::ComparisonOptions Options,
                                    refine::ComparisonSummary &Summary) {
  Options.Functions.clear();
  for (const auto &[Name, Why] : Summary.Inconclusives)
    if (Why.reason() == Reason::NoDefinedInput ||
        Why.reason() == Reason::FunctionNotRun)
      Options.Functions.push_back(Name);
  if (Summary.Accusation || Options.Functions.empty() ||
      none_of(Context.source().module().globals(),
              [](const GlobalVariable &Each) {
                return !Each.isConstant() && Each.hasInitializer();
              }))
    return;
  Options.OtherFunctions = Summary.Functions.size() - Options.Functions.size();
  Options.Harness.Exposed.clear();
  Options.Harness.KeepsInitializers = true;
  Summary.adopt(compareFunctions(Context, Options));
}

static Diagnosis checkMachineFunctions(CodeGenContext &Context) {
  progress::show("linking the machine code");
  if (std::optional<Finding> WhyNot = Context.Code->prepareFunctions())
    return notRun(std::move(*WhyNot));
  const Module &IR = Context.source().module();
  Context.Copy = cantFail(LoadedModule::parse(moduleBitcode(IR), ""));

  refine::ComparisonOptions Options = comparisonOptions(Context.Options);
  Options.SoFar = Context.Options.SoFar.get();
  Options.SolverEffort = 0;
  Options.Harness.Machine = Context.Code.get();
  // The code generator takes each function by itself. So it can assume nothing
  // of an internal function's callers, or of what an internal variable holds.
  Options.ForInternals = refine::ComparisonOptions::Internals::MadeExternal;
  for (const GlobalVariable &Each : IR.globals())
    if (Each.hasInternalLinkage() && Each.hasName() && !Each.isConstant() &&
        !Each.isThreadLocal())
      Options.Harness.Exposed.push_back(Each.getName().str());

  refine::ComparisonSummary Summary = compareFunctions(Context, Options);
  compareWithInitializers(Context, Options, Summary);
  return std::move(Summary).diagnose();
}

static Diagnosis checkMachineProgram(CodeGenContext &Context) {
  progress::show("running the input");
  InterpreterExecutor Interpreter = interpreterFor(Context.Options);
  exec::Outcome Reference = Interpreter.run(
      Context.source(), {.IsSource = true, .OnMistake = AtUndefined::List});
  Diagnosis AsRun = diagnoseRun(Reference);
  if (!AsRun.is(Verdict::Ok))
    return AsRun;
  if (!Reference.Files.empty())
    return notRun(asObstacle(createStringError(
        "the program writes files, which its machine code is not allowed to")));

  progress::show("running the machine code");
  verbose::Question Logged("does the machine code do the same?");
  MachineExecutor Runner(Interpreter, Context.Options.Run);
  RunOracle Oracle(Runner, Context.source(), std::move(Reference));
  OracleResult AtEnd = Oracle.check(Context.versionOf(Context.Code));
  Logged.answer(AtEnd.holds()          ? "yes"
                : AtEnd.Change.empty() ? "unknown"
                                       : "no, it " + AtEnd.Change);
  if (AtEnd.holds())
    return AsRun;
  if (AtEnd.Is == Refinement::Unknown)
    return notRun(*AtEnd.Problem);
  Diagnosis Result = explainWrongCode(Context, Oracle, AtEnd, nullptr);
  if (Result.accuses() && Context.Options.TriesCommands)
    Result.Reproduce = reproduceWithProgram(Context, "");
  return Result;
}

static Diagnosis runMachineCode(CodeGenContext &Context) {
  if (!Context.Generator.platform())
    return notRun(Context.Generator.whyNotRun());
  const Function *Main = Context.source().module().getFunction("main");
  if (!Main || Main->isDeclaration() || !Context.Options.Functions.empty())
    return checkMachineFunctions(Context);
  Diagnosis AsRun = checkMachineProgram(Context);
  if (AsRun.is(Verdict::Ok) || AsRun.accuses())
    return AsRun;
  // Its functions may show a miscompile, but they cannot make it `ok`.
  Context.Options.SoFar->noteVerdict(AsRun);
  Diagnosis Compared = checkMachineFunctions(Context);
  if (Compared.accuses())
    return Compared;
  AsRun.Functions = std::move(Compared.Functions);
  AsRun.Covered.Inputs = Compared.Covered.Inputs;
  return AsRun;
}

Expected<Diagnosis> checkCodeGen(const InputFile &Input, const Llc &Program,
                                 const LlcFlags &Flags,
                                 const ExplainOptions &Options) {
  if (!Input.isValid())
    return diagnoseInvalid(Input);
  const LoadedModule &IR = *Input.Loaded;
  CodeGenerator Generator(Program, Flags, IR,
                          IR.parts().size() > 1 ? moduleBitcode(IR.module())
                                                : IR.asGiven().str(),
                          Options.Passes);
  CodeGenContext Context{Input, Options, Generator};

  progress::show("running llc");
  std::shared_ptr<MachineCode> Verified =
      Generator.compileWith({"-verify-machineinstrs"});
  // Wrong behaviour says more than the verifier does.
  bool IsRejected =
      classifyRun(Verified->Compiled).How == PipelineRun::Ending::InvalidIR;
  Context.Code = IsRejected ? Generator.compile(Flags) : Verified;
  if (!Context.Code->Compiled.succeeded())
    return explainLlcFailure(Context, Context.Code);

  Diagnosis Result = runMachineCode(Context);
  if (IsRejected && !Result.accuses())
    return explainLlcFailure(Context, Verified);
  Result.dropProof();
  Result.Covered.HasChecksOff = !Options.Unchecked.empty();
  Result.Covered.MachineCodeFor =
      Generator.platform() ? Generator.platform()->inWords()
                           : IR.module().getTargetTriple().getArchName().str();
  return Result;
}

} // namespace irwhy
