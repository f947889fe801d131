// llc must fail as it did, or make machine code that does what the IR cannot.

#include "explain/ExplainContext.h"
#include "explain/codegen/CodeGenContext.h"
#include "reduce/Oracle.h"
#include "reduce/oracles/FunctionPair.h"
#include "refine/counterexample/Present.h"
#include "refine/harness/Encode.h"
#include "refine/search/ValueTrace.h"
#include "support/Text.h"
#include "verdict/RunOracle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::codegen;

namespace irwhy::reduce {
namespace {

class CodeGenOracle final : public Oracle {
public:
  CodeGenOracle(const OptFlags &Flags, const ExplainOptions &Options,
                const Diagnosis &First, TargetOverrides Target)
      : Oracle(Flags, Options), First(First), Target(std::move(Target)),
        Checked(First.is(Verdict::InvalidIR)
                    ? Options.OnlyCodeGen->Flags.with({"-verify-machineinstrs"})
                    : Options.OnlyCodeGen->Flags) {}

  bool shows(const InputFile &IR, TestCase &Tried) override;
  Observations observe(const InputFile &IR, const TestCase &Shown) override;
  std::vector<std::string> commandFor(const TestCase &) const override {
    std::vector<std::string> Words = {Options.OnlyCodeGen->Program.name()};
    append_range(Words, Checked.Words);
    append_values(Words,
                  First.is(Verdict::Miscompile) ? "-o=-" : "-o=/dev/null",
                  FileInCommand.str());
    return Words;
  }

private:
  /// With the layout that llc gives it.
  std::unique_ptr<LoadedModule> reload(const InputFile &IR) const {
    return expectedToOptional(
               LoadedModule::parse(IR.Loaded->contents(), "", Target))
        .value_or(nullptr);
  }
  bool failsAlike(const MachineCode &Code, TestCase &Tried);
  bool showsInProgram(const LoadedModule &Src,
                      std::shared_ptr<MachineCode> Code, TestCase &Tried);
  bool showsInFunction(const LoadedModule &Src, const LoadedModule &Copy,
                       MachineCode &Code, TestCase &Tried);

  const Diagnosis &First;
  TargetOverrides Target;
  LlcFlags Checked;
  std::optional<std::string> Signature;
};

bool CodeGenOracle::failsAlike(const MachineCode &Code, TestCase &Tried) {
  PipelineRun Run = classifyRun(Code.Compiled);
  if (Run.reached() || Run.How == PipelineRun::Ending::Stopped)
    return false;
  // Only the node that cannot be selected matters, and not its operands.
  std::string Own =
      formatv("{0} {1} {2} {3}", to_underlying(Run.How), Run.Child.Number,
              findLastPass(Code.Compiled.Log).Description,
              masked(StringRef(Run.Message).split('<').first));
  if (Signature.value_or(Own) != Own)
    return false;
  Signature = Own;
  Tried.Last = {.Function = findLastPass(Code.Compiled.Log).Function.str(),
                .Remarks = remarksOn(First)};
  return true;
}

bool CodeGenOracle::showsInProgram(const LoadedModule &Src,
                                   std::shared_ptr<MachineCode> Code,
                                   TestCase &Tried) {
  InterpreterExecutor Interpreter = interpreterFor(Options);
  exec::Outcome Reference = Interpreter.run(
      Src,
      {.IsSource = true, .MaxSteps = limitedRun(Tried.Last.Steps).Limit.Steps});
  if (!Reference.finished())
    return false;
  Tried.Last.Steps = Reference.Steps;
  MachineExecutor Runner(Interpreter, Options.Run);
  Version Tgt = Version::given(Src);
  Tgt.Code = std::move(Code);
  OracleResult After = RunOracle(Runner, Src, std::move(Reference)).check(Tgt);
  Tried.Last.Remarks = {
      printable("miscompile: as machine code, the program " + After.Change)};
  return After.fails();
}

bool CodeGenOracle::showsInFunction(const LoadedModule &Src,
                                    const LoadedModule &Copy, MachineCode &Code,
                                    TestCase &Tried) {
  LastFailure &Last = Tried.Last;
  refine::ComparisonOptions How =
      machineComparison(Src.module(), Options, Code);
  for (bool KeepsInitializers : {false, true}) {
    if (KeepsInitializers && Src.module().global_empty())
      break;
    How.Harness.KeepsInitializers = KeepsInitializers;
    if (KeepsInitializers)
      How.Harness.Exposed.clear();
    FunctionPair Match(Src, Copy, Last, How);
    std::optional<refine::Experiment> Wrong = Match.findCounterexample();
    if (!Wrong)
      continue;
    Last = {.Function = Last.Function,
            .Input = refine::encode(Wrong->Used),
            .Steps = Wrong->Src.Ended.Steps + 1,
            .Remarks = remarksOn(
                {Code::Miscompile, "the machine code of @" + Last.Function +
                                       " " + Wrong->Checked->Found.Change},
                refine::describeEnvironment(Wrong->In, Match.Checker->Root))};
    return true;
  }
  return false;
}

bool CodeGenOracle::shows(const InputFile &IR, TestCase &Tried) {
  std::unique_ptr<LoadedModule> Src = reload(IR);
  if (!Src)
    return false;
  // Waiting out a hang is what would make its reduction slow.
  constexpr double LeastSeconds = 0.3, SecondsEach = 1e-3;
  PassLimits Limits = Options.Passes;
  if (First.is(Verdict::Hang))
    Limits.Seconds =
        LeastSeconds + (SecondsEach * Src->module().getInstructionCount());
  CodeGenerator Generator(Options.OnlyCodeGen->Program, Checked, *Src,
                          Tried.Text, Limits);
  std::shared_ptr<MachineCode> Code = Generator.compile(Checked);
  if (!First.is(Verdict::Miscompile))
    return failsAlike(*Code, Tried);
  if (Code->Compiled.succeeded() && Tried.Last.IsProgram)
    return showsInProgram(*Src, Code, Tried);
  return Code->Compiled.succeeded() &&
         showsInFunction(*Src, *reload(IR), *Code, Tried);
}

Observations CodeGenOracle::observe(const InputFile &IR,
                                    const TestCase &Shown) {
  if (Shown.Last.IsProgram)
    return observeProgram(IR, Shown);
  Observations Seen;
  if (!First.is(Verdict::Miscompile))
    return Seen;
  std::unique_ptr<LoadedModule> Copy = reload(IR);
  refine::HarnessPair Both(*IR.Loaded, *Copy,
                           {Options.Unchecked, Options.Semantics});
  const Function *Root = IR.Loaded->module().getFunction(Shown.Last.Function);
  if (!Root || !Both.Pair.counterpart(*Root))
    return Seen;
  refine::RefinementChecker Checker(Both.Pair, Both.Src, Both.Tgt, *Root);
  Checker.Limit = limitedRun(Shown.Last.Steps).Limit;
  refine::ValueTrace Run(Checker.Src.machine());
  auto Note = [&](const BasicBlock &Block) { Seen.Entered.insert(&Block); };
  Checker.discover(refine::decode(Shown.Last.Input),
                   {.Tracer = &Run, .Entered = Note});
  Seen.learnFrom(Run, nullptr);
  return Seen;
}

} // namespace

Expected<std::unique_ptr<Oracle>>
makeCodeGenOracle(const OptFlags &Flags, const ExplainOptions &Options,
                  const Diagnosis &First, const Module &IR) {
  Expected<TargetOverrides> Target = Options.OnlyCodeGen->Program.findTarget(
      Options.OnlyCodeGen->Flags, IR.getTargetTriple().str());
  if (!Target)
    return Target.takeError();
  return std::make_unique<CodeGenOracle>(Flags, Options, First,
                                         std::move(*Target));
}

} // namespace irwhy::reduce
