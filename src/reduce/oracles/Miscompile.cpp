// The module must be well defined on some input, and do on it, after the
// passes, what it could not do before.

#include "explain/Compare.h"
#include "explain/ExplainContext.h"
#include "reduce/Oracle.h"
#include "refine/Budgets.h"
#include "refine/Changes.h"
#include "refine/witness/Witness.h"
#include "refine/world/Encode.h"
#include "support/Text.h"
#include "verdict/RunOracle.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy::reduce {
namespace {

/// One function before and after the passes, ready to be run.
class Contest {
public:
  Contest(const LoadedModule &Earlier, const LoadedModule &Later,
          const Sighting &Last, const ExplainOptions &Explaining);

  /// Tries the last witness, and only if that fails, searches a little.
  std::optional<Experiment> findWitness();

  /// Nothing if the two cannot be compared.
  std::optional<Judge> Hearing;

private:
  const Sighting &Last;
  ComparisonOptions Options;
  Stages Both;
  uint64_t StepsOfOne;
};

Contest::Contest(const LoadedModule &Earlier, const LoadedModule &Later,
                 const Sighting &Last, const ExplainOptions &Explaining)
    : Last(Last), Options(comparisonOptions(Explaining)),
      Both(Earlier, Later, Options.Staging) {
  constexpr uint64_t SpareSteps = 10'000;
  StepsOfOne = Last.Steps ? (2 * Last.Steps) + SpareSteps
                          : searchBudget(Options, 0).StepsOfOne;
  const Function *Root = Earlier.module().getFunction(Last.Function);
  if (!Root || !Both.Pair.staysRoot(*Root))
    return;
  Hearing.emplace(Both.Pair, Both.Earlier, Both.Later, *Root);
  Hearing->Limit = limitsOfOneRun(Options);
  Hearing->Limit.Steps = StepsOfOne;
}

std::optional<Experiment> Contest::findWitness() {
  constexpr uint64_t Inputs = 60, Steps = 30'000, SharersOfSolver = 40;
  if (!Hearing)
    return std::nullopt;
  Experiment Again = Hearing->tryInput(decode(Last.Input));
  if (Again.is(Refinement::Nondeterministic) && Options.SolverEffort != 0) {
    Hearing->Settling = solverBudget(Options, SharersOfSolver);
    Again = Hearing->tryInput(Again.Used);
  }
  if (Again.is(Refinement::Fails))
    return Again;
  Hearing->Settling.reset();
  // The search begins again only once, at what the last witness has become.
  std::vector<Input> Hints = {std::move(Again.Used)};
  return search(*Hearing, {Inputs, Steps, std::min(StepsOfOne, Steps)},
                Coverage(),
                [&](SearchResult &) { return std::exchange(Hints, {}); })
      .Wrong;
}

class MiscompileOracle final : public Oracle {
public:
  using Oracle::Oracle;

  bool shows(const InputFile &IR, Specimen &Tried) override {
    return Tried.Last.IsProgram ? showsInProgram(IR, Tried)
                                : showsInFunction(IR, Tried);
  }
  Observations observe(const InputFile &IR, const Specimen &Shown) override;
  std::vector<std::string> commandFor(const Specimen &Shown) const override {
    return optCommand(Shown.Passes, {"-S"});
  }

private:
  bool showsInProgram(const InputFile &IR, Specimen &Tried);
  bool showsInFunction(const InputFile &IR, Specimen &Tried);
  exec::InterpreterOptions forInput(const InputFile &IR) const {
    return exec::forInput(*IR.Loaded, Options.Unchecked, Options.Follows);
  }
};

bool MiscompileOracle::showsInProgram(const InputFile &IR, Specimen &Tried) {
  exec::Outcome Reference = exec::Interpreter(*IR.Loaded, forInput(IR))
                                .run(limitedRun(Tried.Last.Steps));
  std::unique_ptr<LoadedModule> Later =
      Reference.finished() ? optimize(IR, Tried.Passes) : nullptr;
  if (!Later)
    return false;
  Tried.Last.Steps = Reference.Steps;
  InterpreterExecutor Runner = interpreterFor(Options);
  OracleResult After = RunOracle(Runner, *IR.Loaded, std::move(Reference))
                           .check(Version::given(*Later));
  Tried.Last.Remarks = {
      printable("miscompile: after the passes, the program " + After.Change)};
  return After.fails();
}

bool MiscompileOracle::showsInFunction(const InputFile &IR, Specimen &Tried) {
  std::unique_ptr<LoadedModule> Later = optimize(IR, Tried.Passes);
  if (!Later || findChanges(IR.Loaded->module(), Later->module()).empty())
    return false;
  Sighting &Last = Tried.Last;
  Contest Match(*IR.Loaded, *Later, Last, Options);
  std::optional<Experiment> Wrong = Match.findWitness();
  if (!Wrong)
    return false;
  Judge &Hearing = *Match.Hearing;
  // The search makes poison where the fault does not need it, too.
  if (!(Last.Flaws & TakesPoison) && takesPoison(encode(Wrong->Used)))
    Wrong = shrink(Hearing, std::move(*Wrong));
  const Difference &Found = Wrong->Ruled->Found;
  std::string Input = encode(Wrong->Used);
  unsigned Flaws =
      (takesPoison(Input) ? TakesPoison : 0) |
      (Found.IsPrivate ? IsPrivate : 0) | (Found.Origin ? IsVague : 0) |
      (keepsTags(Hearing.Earlier, Hearing.Root, *Wrong, Hearing.Limit)
           ? 0
           : BreaksTags);
  if (Flaws & ~Last.Flaws)
    return false;
  Last = {.Function = Last.Function,
          .Input = Input,
          .Steps = Wrong->Earlier.Ended.Steps + 1,
          .Flaws = Flaws,
          .Remarks = remarksOn(
              {Code::Miscompile,
               "after the passes, @" + Last.Function + " " + Found.Change},
              describeWorld(Wrong->In, Hearing.Root))};
  return true;
}

Observations MiscompileOracle::observe(const InputFile &IR,
                                       const Specimen &Shown) {
  Observations Seen;
  std::unique_ptr<LoadedModule> Later = optimize(IR, Shown.Passes);
  if (!Later)
    return Seen;
  if (Shown.Last.IsProgram) {
    exec::RunOptions Run = limitedRun(Shown.Last.Steps);
    FollowedRun Before(*IR.Loaded, forInput(IR), Run),
        After(*Later, exec::forOutput(Options.Unchecked, Options.Follows), Run);
    Seen.Entered = std::move(Before.Entered);
    Seen.learnFrom(Before.Steps, &After.Steps);
    Seen.suspectChanges(IR.Loaded->module(), Later->module());
    return Seen;
  }

  Contest Match(*IR.Loaded, *Later, Shown.Last, Options);
  std::optional<Experiment> Wrong = Match.findWitness();
  if (!Wrong)
    return Seen;
  Judge &Hearing = *Match.Hearing;
  auto Note = [&](const BasicBlock &Block) { Seen.Entered.insert(&Block); };
  Hearing.discover(Wrong->Used, {.Entered = Note});
  Trail Before(Hearing.Earlier.machine()), After(Hearing.Later.machine());
  Hearing.replay(*Wrong, Before, After);
  const Difference &Found = Wrong->Ruled->Found;
  Seen.learnFrom(Before, &After,
                 Before.lastOperand(Found.Earlier, Found.Operand));
  Seen.suspectChanges(IR.Loaded->module(), Later->module());
  return Seen;
}

} // namespace

std::unique_ptr<Oracle> makeMiscompileOracle(const OptFlags &Flags,
                                             const ExplainOptions &Options) {
  return std::make_unique<MiscompileOracle>(Flags, Options);
}

} // namespace irwhy::reduce
