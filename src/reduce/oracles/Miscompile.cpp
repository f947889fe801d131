// The module must be well defined on some input, and do on it, after the
// passes, what it could not do before.

#include "explain/Compare.h"
#include "explain/ExplainContext.h"
#include "reduce/Oracle.h"
#include "reduce/oracles/FunctionPair.h"
#include "refine/Changes.h"
#include "refine/counterexample/Present.h"
#include "refine/harness/Encode.h"
#include "support/Text.h"
#include "verdict/RunOracle.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy::reduce {
namespace {

class MiscompileOracle final : public Oracle {
public:
  using Oracle::Oracle;

  bool shows(const InputFile &IR, TestCase &Tried) override {
    return Tried.Last.IsProgram ? showsInProgram(IR, Tried)
                                : showsInFunction(IR, Tried);
  }
  Observations observe(const InputFile &IR, const TestCase &Shown) override;
  std::vector<std::string> commandFor(const TestCase &Shown) const override {
    return optCommand(Shown.Passes, {"-S"});
  }

private:
  bool showsInProgram(const InputFile &IR, TestCase &Tried);
  bool showsInFunction(const InputFile &IR, TestCase &Tried);
  exec::InterpreterOptions forInput(const InputFile &IR) const {
    return exec::forInput(*IR.Loaded, Options.Unchecked, Options.Semantics,
                          Options.LinkedWith);
  }
};

bool MiscompileOracle::showsInProgram(const InputFile &IR, TestCase &Tried) {
  exec::Outcome Reference = exec::Interpreter(*IR.Loaded, forInput(IR))
                                .run(limitedRun(Tried.Last.Steps));
  std::unique_ptr<LoadedModule> Tgt =
      Reference.finished() ? optimize(IR, Tried.Passes) : nullptr;
  if (!Tgt)
    return false;
  Tried.Last.Steps = Reference.Steps;
  InterpreterExecutor Runner = interpreterFor(Options);
  OracleResult After = RunOracle(Runner, *IR.Loaded, std::move(Reference))
                           .check(Version::given(*Tgt));
  Tried.Last.Remarks = {
      printable("miscompile: after the passes, the program " + After.Change)};
  return After.fails();
}

bool MiscompileOracle::showsInFunction(const InputFile &IR, TestCase &Tried) {
  std::unique_ptr<LoadedModule> Tgt = optimize(IR, Tried.Passes);
  if (!Tgt || findChanges(IR.Loaded->module(), Tgt->module()).empty())
    return false;
  LastFailure &Last = Tried.Last;
  FunctionPair Match(*IR.Loaded, *Tgt, Last, comparisonOptions(Options));
  std::optional<Experiment> Wrong = Match.findCounterexample();
  if (!Wrong)
    return false;
  RefinementChecker &Checker = *Match.Checker;
  // The search makes poison where the fault does not need it, too.
  if (!(Last.Weaknesses & TakesPoison) && takesPoison(encode(Wrong->Used)))
    Wrong = shrink(Checker, std::move(*Wrong));
  const Difference &Found = Wrong->Checked->Found;
  std::string Input = encode(Wrong->Used);
  unsigned Weaknesses =
      (takesPoison(Input) ? TakesPoison : 0) |
      (Found.IsPrivate ? IsPrivate : 0) |
      (Found.Origin ? IsNondeterministic : 0) |
      (keepsTags(Checker.Src, Checker.Root, *Wrong, Checker.Limit)
           ? 0
           : BreaksTags);
  if (Weaknesses & ~Last.Weaknesses)
    return false;
  Last = {.Function = Last.Function,
          .Input = Input,
          .Steps = Wrong->Src.Ended.Steps + 1,
          .Weaknesses = Weaknesses,
          .Remarks = remarksOn(
              {Code::Miscompile,
               "after the passes, @" + Last.Function + " " + Found.Change},
              describeEnvironment(Wrong->In, Checker.Root))};
  return true;
}

Observations MiscompileOracle::observe(const InputFile &IR,
                                       const TestCase &Shown) {
  Observations Seen;
  std::unique_ptr<LoadedModule> Tgt = optimize(IR, Shown.Passes);
  if (!Tgt)
    return Seen;
  if (Shown.Last.IsProgram) {
    exec::RunOptions Run = limitedRun(Shown.Last.Steps);
    TracedRun Before(*IR.Loaded, forInput(IR), Run),
        After(*Tgt,
              exec::forOutput(Options.Unchecked, Options.Semantics,
                              Options.LinkedWith),
              Run);
    Seen.Entered = std::move(Before.Entered);
    Seen.learnFrom(Before.Steps, &After.Steps);
    Seen.suspectChanges(IR.Loaded->module(), Tgt->module());
    return Seen;
  }

  FunctionPair Match(*IR.Loaded, *Tgt, Shown.Last, comparisonOptions(Options));
  std::optional<Experiment> Wrong = Match.findCounterexample();
  if (!Wrong)
    return Seen;
  RefinementChecker &Checker = *Match.Checker;
  auto Note = [&](const BasicBlock &Block) { Seen.Entered.insert(&Block); };
  Checker.discover(Wrong->Used, {.Entered = Note});
  ValueTrace Before(Checker.Src.machine()), After(Checker.Tgt.machine());
  Checker.replay(*Wrong, Before, After);
  const Difference &Found = Wrong->Checked->Found;
  Seen.learnFrom(Before, &After, Before.lastOperand(Found.Src, Found.Operand));
  Seen.suspectChanges(IR.Loaded->module(), Tgt->module());
  return Seen;
}

} // namespace

std::unique_ptr<Oracle> makeMiscompileOracle(const OptFlags &Flags,
                                             const ExplainOptions &Options) {
  return std::make_unique<MiscompileOracle>(Flags, Options);
}

} // namespace irwhy::reduce
