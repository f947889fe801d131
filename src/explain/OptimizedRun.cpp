// Runs the optimized program beside the input.
//
// A child waits for the pipeline, and then interprets its output, while this
// process is still interpreting the input. The child reports only a plain run:
// one that exits, reads no standard input, writes no file and makes no choice.
// In any other case, or if the child is late, the run is made here. It is the
// same run, so the clock decides only where it happens.

#include "explain/ExplainContext.h"
#include "finding/Archive.h"

using namespace llvm;

namespace irwhy {
namespace {

struct PlainRun {
  uint32_t Status = 0;
  uint64_t Steps = 0;
  std::string Stdout, Stderr;
  std::vector<std::string> Entered;
};

void listFields(PlainRun &Run, Archive &Field) {
  Field("status", Run.Status);
  Field("steps", Run.Steps);
  Field("stdout", Run.Stdout);
  Field("stderr", Run.Stderr);
  Field("entered", Run.Entered);
}

} // namespace

static void sendPlainRun(const ExplainContext &Context, raw_ostream &Output) {
  std::shared_ptr<const LoadedModule> Tgt =
      Context.Passes->waitAsSibling().load();
  if (!Tgt)
    return;
  ExplainOptions Options = Context.Options;
  exec::InputTape NoInput([]() -> std::string { exitChild(0); });
  Options.Run.Input = &NoInput;
  StringSet<> Entered;
  exec::Outcome Run = interpreterFor(Options).run(*Tgt, {.Entered = &Entered});
  if (Run.How == exec::Outcome::Ending::Exited && !Run.Froze &&
      Run.Files.empty() && Run.Result.empty())
    send(PlainRun{uint32_t(Run.Status),
                  Run.Steps,
                  std::move(Run.Stdout),
                  std::move(Run.Stderr),
                  {Entered.keys().begin(), Entered.keys().end()}},
         Output);
}

void prepareToRunOptimized(ExplainContext &Context) {
  // With a test, the pipeline has ended already.
  if (countCores() == 1 || Context.Flags.Opt || !Context.Options.Test.empty())
    return;
  auto Work = [&](raw_ostream &Output) { sendPlainRun(Context, Output); };
  consumeError(BackgroundChild::start({UINT64_MAX, 0}, Work)
                   .moveInto(Context.Begun.OptimizedRun));
}

exec::Outcome runOptimized(ExplainContext &Context, const LoadedModule &Tgt,
                           uint64_t MaxSteps, StringSet<> &Entered) {
  std::optional<PlainRun> Sent;
  if (std::unique_ptr<BackgroundChild> Child =
          std::move(Context.Begun.OptimizedRun);
      Child && Child->endsWithin(Context.Begun.WorthWaiting))
    Sent = receive<PlainRun>(Child->wait().Output);
  if (!Sent || Sent->Steps >= MaxSteps)
    return interpreterFor(Context.Options)
        .run(Tgt, {.MaxSteps = MaxSteps, .Entered = &Entered});

  Entered.insert_range(Sent->Entered);
  exec::Outcome Run;
  Run.Status = int(Sent->Status);
  Run.Stdout = std::move(Sent->Stdout);
  Run.Stderr = std::move(Sent->Stderr);
  return Run;
}

} // namespace irwhy
