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

namespace {

/// A test that is removed as it is, and kept once assumptions are withheld.
struct RemovedTest {
  unsigned File;
  Candidate Which;
  Fate::Kind Made;
};

} // namespace

/// Writes the bytes of each RemovedTest, and a line with the class of its pass.
static void listRemovedTests(const ExplainContext &Context, unsigned File,
                             raw_ostream &Output) {
  const LoadedModule &IR = Context.Passes->file(File);
  Pipeline &Passes = Context.Passes->pipeline(File);
  std::vector<Candidate> All =
      findCandidates(IR.module(), Context.Options.Functions, Passes.limits());
  SourceFiles Sources(IR.name());
  erase_if(All, [&](const Candidate &Each) {
    return !isWrittenByUser(Each, Sources);
  });

  // Two runs serve for all tests, and the second has few functions left.
  auto AsGiven = runExperiment(Passes, All, Assumptions::AsGiven);
  erase_if(All, [&](const Candidate &Each) {
    return !AsGiven.lookup(Each.Test).isRemoved();
  });
  auto Withheld = runExperiment(Passes, All, Assumptions::Withheld);
  erase_if(All, [&](const Candidate &Each) {
    return Withheld.lookup(Each.Test).Is != Fate::Kind::Kept;
  });
  mergeCopies(IR.module(), All);

  static_assert(std::is_trivially_copyable_v<RemovedTest>);
  for (const Candidate &Each : All) {
    const Fate &Made = AsGiven.at(Each.Test);
    RemovedTest Test{File, Each, Made.Is};
    Output.write(reinterpret_cast<const char *>(&Test), sizeof(Test))
        << Made.Class << '\n';
  }
}

static void listRemovedTests(const ExplainContext &Context,
                             raw_ostream &Output) {
  for (unsigned File : seq(Context.Passes->countFiles()))
    listRemovedTests(Context, File, Output);
}

/// \p Listed is the output of listRemovedTests().
static std::vector<Finding> findInFile(const ExplainContext &Context,
                                       unsigned File, StringRef Listed) {
  const LoadedModule &IR = Context.Passes->file(File);
  Pipeline &Passes = Context.Passes->pipeline(File);
  // Which assumption it was takes a run for each, on that one function.
  constexpr size_t MaxWarnings = 10, MaxRuns = 30;
  std::vector<Finding> Warnings;
  const Instruction *Settled = nullptr;
  size_t Runs = 0;
  bool IsCutShort = false;
  while (!Listed.empty()) {
    RemovedTest Test{};
    std::memcpy(&Test, Listed.data(), sizeof(Test));
    StringRef Class;
    std::tie(Class, Listed) = Listed.drop_front(sizeof(Test)).split('\n');
    const auto &[InFile, Each, Made] = Test;
    if (InFile != File || Each.Test == Settled)
      continue;
    IsCutShort = Warnings.size() == MaxWarnings || Runs++ == MaxRuns;
    if (IsCutShort)
      break;
    if (runExperiment(Passes, Each, Assumptions::Withheld)
            .lookup(Each.Test)
            .Is != Fate::Kind::Kept)
      continue;
    Settled = Each.Test;
    if (Made != Fate::Kind::Cancelled && isKeptWithoutProbe(Passes, Each))
      continue;
    Witness Found = findWitness(Each, Made, Context.Options);
    if (Found.IsImpossible)
      continue;
    Culprit By =
        Passes.identify({.Class = Class.str(), .Function = "", .Instance = 1});
    Warnings.push_back(describe(IR, Each, Made, By.Pass, Found.Input));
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

static bool isAskedFor(const ExplainContext &Context) {
  const ExplainOptions &Options = Context.Options;
  // Another release's `opt` could not read the probes that LLVM 22 writes.
  return Options.ShowsWarnings && !Context.Flags.Opt &&
         Context.Passes->hasUsersFiles() &&
         (!Options.Functions.empty() ||
          checkLastingEntry(Context.source(), Options.Run.Entry));
}

} // namespace removed

void prepareToFindRemovedChecks(ExplainContext &Context) {
  if (countCores() == 1 || !removed::isAskedFor(Context))
    return;
  auto Work = [&](raw_ostream &Output) {
    // The two pipelines have a core each, and more work waits for them.
    if (countCores() == 2 && Context.Begun.ExternalCopy)
      Context.Begun.ExternalCopy->waitAsSibling();
    removed::listRemovedTests(Context, Output);
  };
  consumeError(BackgroundChild::start({UINT64_MAX, 0}, Work)
                   .moveInto(Context.Begun.RemovedChecks));
}

std::vector<Finding> findRemovedChecks(ExplainContext &Context) {
  std::unique_ptr<BackgroundChild> Begun =
      std::exchange(Context.Begun, {}).RemovedChecks;
  if (!removed::isAskedFor(Context) || !Context.Passes->end().exists())
    return {};
  progress::show("looking for removed checks");
  verbose::Question Logged("which tests do the passes remove?");
  std::string Listed;
  raw_string_ostream Output(Listed);
  if (auto Child = Begun ? std::optional(Begun->wait()) : std::nullopt;
      Child && Child->succeeded())
    Output << Child->Output;
  else
    removed::listRemovedTests(Context, Output);
  std::vector<Finding> Warnings;
  for (unsigned File : seq(Context.Passes->countFiles()))
    append_range(Warnings, removed::findInFile(Context, File, Listed));
  Logged.answer(countOf(Warnings.size(), "test"));
  return Warnings;
}

} // namespace irwhy
