#include "explain/Trial.h"

using namespace llvm;

namespace irwhy {

unsigned Court::findStep(bool EndIsWrong) {
  auto IsWrong = [&](unsigned At) {
    return tryAfter(At).Result == Standing::Wrong;
  };
  auto IsNotRight = [&](unsigned At) {
    return tryAfter(At).Result != Standing::Right;
  };
  unsigned Steps = bisect(0, Whole.StepsBegun, IsNotRight);
  if (EndIsWrong && Steps != Whole.StepsBegun && !IsWrong(Steps))
    if (unsigned Later = bisect(Steps, Whole.StepsBegun, IsWrong);
        !IsNotRight(Later - 1))
      Steps = Later;
  return Steps;
}

Report Court::indict(const Step &Which) const {
  Report Result{.Answer = Verdict::Miscompile,
                .Pass = Asked.Passes->identify(Which)};
  addChange(Asked, Which, Result);
  return Result;
}

void Court::convict(const Step &Which, Report &Result) {
  Result.Summary = {
      "the fault is in " + Result.Pass->Pass + ", not in this file.",
      Subject + " runs correctly just before it, and wrongly just after."};
  auto Miscompiles = [&](const ChildResult &Opt) {
    return Opt.succeeded() &&
           tryModule(readOutput(Asked.Flags, Opt.Output).get()).Result ==
               Standing::Wrong;
  };
  Result.Reproduce =
      reproduce(Asked, Which, {Miscompiles, "prints the wrong IR", {"-S"}});
}

bool ProgramCourt::isDoubted(const Claim &Made, const Trial &After) {
  return mayHaveCaused(Made.Checked, After.Problem, Reference.HadBlindSpots);
}

const exec::Outcome &ProgramCourt::recorded() {
  if (!Recorded) {
    exec::RunOptions Options = Asked.Options.Run;
    Options.Record = true;
    Recorded = Asked.examine(*Asked.Input.Loaded, Options);
    // Flags such as -denormal-fp-math leave more open before any pass runs.
    if (!Recorded->Decided)
      if (Snapshot Start = Asked.after(0); Start.IR)
        Recorded->Decided = Asked.examine(*Start.IR, Options).Decided;
  }
  return *Recorded;
}

Trial ProgramCourt::tryModule(const LoadedModule *IR, bool Patiently) {
  if (!IR)
    return {};
  // A miscompiled program often spins, and the search runs it many times.
  constexpr uint64_t SpareSteps = 20'000'000;
  exec::RunOptions Options = Asked.Options.Run;
  if (!Patiently)
    Options.Limit.Steps =
        std::min(Options.Limit.Steps, (8 * Reference.Steps) + SpareSteps);
  exec::Outcome Run = Asked.examine(*IR, Options, *Chosen);
  auto [Compared, Change] = compareBehaviour(Reference, Run);
  Standing Result = Compared == Comparison::Kind::Same      ? Standing::Right
                    : Compared == Comparison::Kind::Unknown ? Standing::Unknown
                    : choiceMayExplain(recorded(), Run)     ? Standing::Open
                                                            : Standing::Wrong;
  return {Result, Change, Run.Problem, Run.Froze};
}

bool ProgramCourt::chooseFailingVariant(const LoadedModule &IR) {
  const Variant *Before = Chosen;
  for (const Variant &Other : allVariants()) {
    Chosen = &Other;
    if (Chosen != Before && tryModule(&IR).Result == Standing::Wrong)
      return true;
  }
  Chosen = Before;
  return false;
}

void ProgramCourt::noteVariation(const exec::Outcome &Run) {
  if (compareBehaviour(Reference, Run).Result == Comparison::Kind::Differs &&
      !choiceMayExplain(recorded(), Run))
    Recorded->Decided = {
        {.Kind = Code::OpenChoice,
         .Message = "what the input does depends on addresses or on `freeze`"},
        0,
        0};
}

} // namespace irwhy
