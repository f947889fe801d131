#include "refine/Budgets.h"

using namespace llvm;

namespace irwhy::refine {

/// How many function comparisons share the budget.
static uint64_t sharers(const ComparisonOptions &Options, size_t Functions) {
  return Options.Peers * std::max<uint64_t>(Functions, 1);
}

exec::Limits limitsOfOneRun(const ComparisonOptions &Options) {
  constexpr uint64_t MaxDepth = 500, MaxOutput = 1 << 20;
  exec::Limits Limit = Options.Limit;
  Limit.StackDepth = std::min(Limit.StackDepth, MaxDepth);
  Limit.OutputBytes = std::min(Limit.OutputBytes, MaxOutput);
  // A generated size may be huge, and shadows triple what a run allocates. The
  // limit is left alone if the user has set it.
  constexpr uint64_t MaxMemory = uint64_t(256) << 20;
  if (Limit.MemoryBytes == exec::Limits().MemoryBytes)
    Limit.MemoryBytes = MaxMemory;
  return Limit;
}

Budget searchBudget(const ComparisonOptions &Options, size_t Functions) {
  constexpr uint64_t MostInputs = 6000, FewestInputs = 24,
                     InputsOfModule = 60'000, StepsPerInput = 1000,
                     LongestRun = 50'000'000,
                     LongestRunsOfPeers = 1'000'000'000;
  uint64_t Sharers = sharers(Options, Functions + Options.OtherFunctions),
           Inputs = Options.Inputs ? Options.Inputs
                                   : std::clamp(InputsOfModule / Sharers,
                                                FewestInputs, MostInputs);
  // Any function may turn out never to end, and use up all that it is allowed.
  uint64_t LongRuns = std::min<uint64_t>(1 + (Functions * Functions),
                                         std::max<uint64_t>(Functions, 20));
  return {Inputs, SaturatingMultiply(Inputs, StepsPerInput),
          std::min(Options.Limit.Steps,
                   std::max(std::min(LongestRun,
                                     LongestRunsOfPeers / Options.Peers) /
                                LongRuns,
                            SaturatingMultiply(Inputs, StepsPerInput / 4)))};
}

SolverBudget solverBudget(const ComparisonOptions &Options, size_t Functions) {
  constexpr uint64_t MostResources = 5'000'000, FewestResources = 50'000,
                     ResourcesOfModule = 20'000'000, FewestOperations = 150,
                     ResourcesPerOperation = 5000, ResourcesPerPath = 500'000;
  uint64_t Resources = std::min(Options.SolverEffort * ResourcesOfModule /
                                    sharers(Options, Functions),
                                Options.SolverEffort * MostResources);
  // With less, it costs more to start the solver than the solver may spend.
  if (Resources < FewestResources)
    return {};
  return {Resources, FewestOperations + (Resources / ResourcesPerOperation),
          unsigned(Resources / ResourcesPerPath)};
}

} // namespace irwhy::refine
