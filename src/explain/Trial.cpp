#include "explain/Trial.h"
#include "refine/Behaviour.h"

using namespace llvm;

namespace irwhy {

const exec::Outcome &Court::recorded() {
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

Trial Court::tryModule(const LoadedModule *IR, bool Patiently) {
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

bool Court::chooseFailingVariant(const LoadedModule &IR) {
  const Variant *Before = Chosen;
  for (const Variant &Other : allVariants()) {
    Chosen = &Other;
    if (Chosen != Before && tryModule(&IR).Result == Standing::Wrong)
      return true;
  }
  Chosen = Before;
  return false;
}

void Court::noteVariation(const exec::Outcome &Run) {
  if (compareBehaviour(Reference, Run).Result == Comparison::Kind::Differs &&
      !choiceMayExplain(recorded(), Run))
    Recorded->Decided = {
        {.Kind = Code::OpenChoice,
         .Message = "what the input does depends on addresses or on `freeze`"},
        0,
        0};
}

} // namespace irwhy
