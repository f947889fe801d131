// The top level of `irwhy codegen`. As in `explain`, a crash is llc's fault
// whatever the input does when it runs. Otherwise the machine code is held
// against the interpreter: on one run of `main` if there is one, and else
// function by function.

#include "explain/codegen/CodeGen.h"
#include "exec/kernel/HostFiles.h"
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

refine::ComparisonOptions machineComparison(const Module &IR,
                                            const ExplainOptions &Given,
                                            refine::MachineTarget &Code) {
  refine::ComparisonOptions Options = comparisonOptions(Given);
  Options.SoFar = Given.SoFar.get();
  Options.SolverEffort = 0;
  Options.Harness.Machine = &Code;
  if (constexpr uint64_t InputsOfModule = 2000, Fewest = 2, Most = 200;
      Given.OnlyCodeGen->IsQuick && Options.Inputs == 0)
    Options.Inputs =
        std::clamp<uint64_t>(InputsOfModule / (IR.size() + 1), Fewest, Most);
  // The code generator takes each function by itself. So it can assume nothing
  // of an internal function's callers, or of what an internal variable holds.
  Options.ForInternals = refine::ComparisonOptions::Internals::MadeExternal;
  for (const GlobalVariable &Each : IR.globals())
    if (Each.hasInternalLinkage() && Each.hasName() && !Each.isConstant() &&
        !Each.isThreadLocal())
      Options.Harness.Exposed.push_back(Each.getName().str());
  return Options;
}

/// None after an accusation.
static std::vector<std::string>
listUnchecked(const refine::ComparisonSummary &Summary,
              ArrayRef<Reason> Reasons) {
  std::vector<std::string> Names;
  for (const auto &[Name, Why] : Summary.Inconclusives)
    if (!Summary.Accusation && is_contained(Reasons, *Why.reason()))
      Names.push_back(Name);
  return Names;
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
  Options.Functions =
      listUnchecked(Summary, {Reason::NoDefinedInput, Reason::FunctionNotRun});
  if (Options.Functions.empty() || none_of(Context.source().module().globals(),
                                           [](const GlobalVariable &Each) {
                                             return !Each.isConstant() &&
                                                    Each.hasInitializer();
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

  refine::ComparisonOptions Options =
      machineComparison(IR, Context.Options, *Context.Code);
  refine::ComparisonSummary Summary = compareFunctions(Context, Options);
  compareWithInitializers(Context, Options, Summary);
  Options.Functions = listUnchecked(Summary, {Reason::MachineCodeNotRun});
  Options.OtherFunctions = Summary.Functions.size() - Options.Functions.size();
  Diagnosis Result = std::move(Summary).diagnose();
  if (std::optional<Diagnosis> Differs =
          compareBuildsOfFunctions(Context, Options)) {
    Differs->Functions = std::move(Result.Functions);
    return std::move(*Differs);
  }
  return Result;
}

static Diagnosis checkMachineProgram(CodeGenContext &Context) {
  progress::show("running the input");
  InterpreterExecutor Interpreter = interpreterFor(Context.Options);
  exec::Outcome Reference =
      Context.Reference
          ? *Context.Reference
          : Interpreter.run(Context.source(),
                            {.IsSource = true, .OnMistake = AtUndefined::List});
  Diagnosis AsRun = diagnoseRun(Reference);
  if (AsRun.has(Code::Unsupported) && !AsRun.findsFault())
    return compareBuildsOfProgram(Context).value_or(AsRun);
  if (!AsRun.is(Verdict::Ok))
    return AsRun;
  if (const auto &Host = Context.Options.Run.Files;
      !Reference.Files.empty() || (Host && Host->wasRead()))
    return notRun(asObstacle(createStringError(
        "the program uses files, which its machine code is not allowed to")));
  if (Context.Options.Run.Libraries)
    return notRun(
        asObstacle(createStringError("the program uses libraries, which its "
                                     "machine code is not linked with")));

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
  if (AsRun.is(Verdict::Ok) || AsRun.accuses() ||
      AsRun.reason() == Reason::InlineAssembly)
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

static Expected<Diagnosis> checkForTarget(const InputFile &Input,
                                          const ExplainOptions &Options,
                                          const exec::Outcome *Reference) {
  const auto &[Program, Flags, IsQuick] = *Options.OnlyCodeGen;
  const LoadedModule &IR = *Input.Loaded;
  CodeGenerator Generator(Program, Flags, IR,
                          IR.parts().size() > 1 ? moduleBitcode(IR.module())
                                                : IR.asGiven().str(),
                          Options.Passes);
  CodeGenContext Context{Input, Options, Generator, Reference};

  // Whoever did not ask for llc may not have given it what another target
  // needs.
  if (IsQuick && !Generator.platform())
    return notRun(Generator.whyNotRun());
  progress::show("running llc");
  std::shared_ptr<MachineCode> Verified =
      IsQuick ? Generator.compile(Flags)
              : Generator.compileWith({"-verify-machineinstrs"});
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

/// llc gives a module its target's layout, whatever the module states. Releases
/// differ in that, so the interpreter must have this release's.
Expected<Diagnosis> checkCodeGen(const InputFile &Input,
                                 const ExplainOptions &Options,
                                 const exec::Outcome *Reference) {
  if (!Input.isValid())
    return diagnoseInvalid(Input);
  const LoadedModule &IR = *Input.Loaded;
  const Module &M = IR.module();
  Expected<TargetOverrides> Target = Options.OnlyCodeGen->Program.findTarget(
      Options.OnlyCodeGen->Flags, M.getTargetTriple().str());
  if (!Target)
    return Target.takeError();
  if (Target->Layout == M.getDataLayoutStr() &&
      Target->Triple == M.getTargetTriple().str())
    return checkForTarget(Input, Options, Reference);
  if (IR.isFromSource())
    return badUsage("clang and llc would compile for different targets",
                    "name the target with `-mtriple=`");
  Expected<InputFile> Again =
      parseAndVerify(IR.contents(), IR.name(), *Target, Empty::Allowed);
  if (!Again)
    return Again.takeError();
  Again->Loaded->setOrigin(IR.name(), IR.asGiven());
  Again->PathForOpt = Input.PathForOpt;
  return Again->isValid() ? checkForTarget(*Again, Options, nullptr)
                          : diagnoseInvalid(*Again);
}

} // namespace irwhy
