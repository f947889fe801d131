// Runs the first N pass executions, without starting afresh each time.
//
// A bisection asks for 50%, 75%, 62%, ... of them, which from the start would
// take as long as a dozen whole pipelines. So a child, the checkpoint, waits
// in the middle of the pipeline, with its module and its cached analyses:
//
//   checkpoint  0 ------------> 50%
//   its copy                    50% --> 75%, prints the module and ends
//   its copy                    50% -> 62%
//   checkpoint                  50% -> 62%
//   its copy                           62% -> 68%
//
// It waits at the last place that was asked for before N. In a bisection that
// is the last known to be good, so it never has to go back, and all the runs
// together take as long as two. Whatever goes wrong there is tried afresh.

#include "ir/Print.h"
#include "pipeline/LinkedPipeline.h"
#include "pipeline/ValueNames.h"

using namespace llvm;

namespace irwhy {

/// The child reads \p Wanted as it goes, so that may be in shared memory.
LinkedPipeline::StartedRun LinkedPipeline::startPrefix(const Prefix &Wanted) {
  bool IsCheckpoint = Wanted.From != 0;
  auto HasEnded = [&](PassLog &Log) {
    while (IsCheckpoint && Log.PassesBegun == Wanted.From) {
      PassLog Own = Log;
      IsCheckpoint = !BackgroundChild::continueInCopy();
      Log = Own;
    }
    return Log.PassesBegun == Wanted.Until;
  };
  auto Print = [&](auto NamePrefix, raw_ostream &Output) {
    for (Function &F : M)
      nameValues(F, NamePrefix);
    Output << unmarked(moduleText(M)) << '\0';
  };
  auto BeforePass = [&](const PassLog &Log, raw_ostream &Output) {
    if (Wanted.WantsTexts && Log.PassesBegun + 1 == Wanted.Until)
      Print(/*NumPasses=*/0U, Output);
  };
  auto Finish = [&](PassTracker &Tracker, raw_ostream &Output) {
    if (!Wanted.WantsTexts)
      return writeBitcode(Tracker, Output);
    Tracker.finish();
    Print("new", Output);
  };
  return start(HasEnded, /*VerifyEachChange=*/false, Finish, {}, BeforePass);
}

std::optional<PipelineRun>
LinkedPipeline::runFromCheckpoint(const Prefix &Wanted) {
  if (Checkpoint && Checkpoint->Child->isOwn() &&
      Request->From <= Wanted.From) {
    *Request = Wanted;
    Checkpoint->Child->resume();
  } else {
    Checkpoint.reset();
    Request = makeSharedWithChild<Prefix>();
    Checkpoint = startPrefix(*Request = Wanted);
  }
  if (std::optional<std::string> Output =
          Checkpoint->Child ? Checkpoint->Child->waitForCopy() : std::nullopt)
    if (PipelineRun Run =
            Checkpoint->describe({.Output = std::move(*Output), .Log = ""});
        Run.reached())
      return Run;
  Checkpoint.reset();
  return std::nullopt;
}

PipelineRun LinkedPipeline::runPrefix(Prefix Wanted) {
  Wanted.From =
      *std::prev(Visited.upper_bound(Wanted.Until - Wanted.WantsTexts));
  if (Wanted.From != 0)
    if (std::optional<PipelineRun> Run = runFromCheckpoint(Wanted))
      return std::move(*Run);
  return startPrefix({Wanted.Until, Wanted.WantsTexts}).wait();
}

PipelineRun LinkedPipeline::runFirst(unsigned NumPasses) {
  PipelineRun Run = runPrefix({NumPasses});
  if (Run.reached())
    Visited.insert(NumPasses);
  return Run;
}

std::optional<std::pair<std::string, std::string>>
LinkedPipeline::textAround(const PassId &Which) {
  PipelineRun Run = runPrefix({Which.Index + 1, /*WantsTexts=*/true});
  if (!Run.reached())
    return std::nullopt;
  auto [Before, After] = StringRef(Run.Output).drop_back().split('\0');
  return {{Before.str(), After.str()}};
}

} // namespace irwhy
