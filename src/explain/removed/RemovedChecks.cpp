#include "explain/removed/RemovedChecks.h"
#include "explain/removed/Candidate.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy {
namespace removed {

/// Each copy of one line, as in each instance of a template, has a test of its
/// own. Keeps the first where all are candidates, and otherwise none.
static void mergeCopies(const Module &M, std::vector<Candidate> &All) {
  using Place = std::tuple<StringRef, unsigned, unsigned, unsigned>;
  auto PlaceOf = [](const Instruction &I) -> Place {
    const DILocation &At = *I.getDebugLoc();
    return {At.getFilename(), At.getLine(), At.getColumn(), I.getOpcode()};
  };
  DenseSet<const Instruction *> Tests;
  DenseMap<Place, const Instruction *> Kept;
  for (const Candidate &Each : All)
    if (Each.Test->getDebugLoc() && Each.Test->getDebugLoc().getCol()) {
      Tests.insert(Each.Test);
      Kept.try_emplace(PlaceOf(*Each.Test), Each.Test);
    }
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (I.getDebugLoc() && !Tests.contains(&I))
        if (const Instruction *Copy = Kept.lookup(PlaceOf(I));
            Copy && Copy->getFunction() != &F)
          Kept.erase(PlaceOf(I));
  erase_if(All, [&](const Candidate &Each) {
    return Tests.contains(Each.Test) &&
           Kept.lookup(PlaceOf(*Each.Test)) != Each.Test;
  });
}

static std::vector<Finding> findInFile(const LoadedModule &IR, Pipeline &Passes,
                                       const ExplainOptions &Options) {
  std::vector<Candidate> All =
      findCandidates(IR.module(), Options.Functions, Passes.limits());

  // Two runs serve for all tests, and the second has few functions left.
  auto AsGiven = runExperiment(Passes, All, Assumptions::AsGiven);
  SourceFiles Sources(IR.name());
  erase_if(All, [&](const Candidate &Each) {
    return !AsGiven.lookup(Each.Test).isRemoved() ||
           !isWrittenByUser(Each, Sources);
  });
  auto Withheld = runExperiment(Passes, All, Assumptions::Withheld);
  erase_if(All, [&](const Candidate &Each) {
    return Withheld.lookup(Each.Test).Is != Fate::Kind::Kept;
  });
  mergeCopies(IR.module(), All);

  // Which assumption it was takes a run for each, on that one function.
  constexpr size_t MaxWarnings = 10, MaxRuns = 30;
  std::vector<Finding> Warnings;
  const Instruction *Settled = nullptr;
  size_t Runs = 0;
  bool IsCutShort = false;
  for (const Candidate &Each : All) {
    if (Each.Test == Settled)
      continue;
    IsCutShort = Warnings.size() == MaxWarnings || Runs++ == MaxRuns;
    if (IsCutShort)
      break;
    if (runExperiment(Passes, Each, Assumptions::Withheld)
            .lookup(Each.Test)
            .Is != Fate::Kind::Kept)
      continue;
    Settled = Each.Test;
    const Fate &Made = AsGiven.at(Each.Test);
    if (Made.Is != Fate::Kind::Cancelled && isKeptWithoutProbe(Passes, Each))
      continue;
    Witness Found = findWitness(Each, Made.Is, Options);
    if (Found.IsImpossible)
      continue;
    Culprit By =
        Passes.identify({.Class = Made.Class, .Function = "", .Instance = 1});
    Warnings.push_back(describe(IR, Each, Made.Is, By.Pass, Found.Input));
  }

  std::ranges::sort(Warnings, {}, [](const Finding &Each) {
    return std::tie(Each.Where->File, Each.Where->Line, Each.Where->Column);
  });
  if (IsCutShort && !Warnings.empty())
    Warnings.back().Notes.push_back(
        {"more tests in this file may be removed; `--function` looks at those "
         "of one function"});
  return Warnings;
}

} // namespace removed

std::vector<Finding> findRemovedChecks(const ExplainContext &Context) {
  PassExecutions &Passes = *Context.Passes;
  // Another release's `opt` could not read the probes that LLVM 22 writes.
  if (Context.Flags.Opt || !Passes.hasUsersFiles() || !Passes.end().exists())
    return {};
  progress::show("looking for removed checks");
  verbose::Question Logged("which tests do the passes remove?");
  std::vector<Finding> Warnings;
  for (unsigned File : seq(Passes.countFiles()))
    append_range(Warnings,
                 removed::findInFile(Passes.file(File), Passes.pipeline(File),
                                     Context.Options));
  Logged.answer(countOf(Warnings.size(), "test"));
  return Warnings;
}

} // namespace irwhy
