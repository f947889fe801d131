#include "explain/TimedCommand.h"
#include "support/Shell.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

bool TimedCommand::succeedsOn(StringRef IR) {
  auto Start = std::chrono::steady_clock::now();
  Expected<ChildResult> Run = runOnFile(Command, FileName, IR, Seconds);
  if (Run && Run->succeeded()) {
    // A broken program often spins, and a search runs it many times.
    std::chrono::duration<double> Taken =
        std::chrono::steady_clock::now() - Start;
    if (!std::exchange(HasSucceeded, true))
      Seconds = std::min(Seconds, 5 + (10 * Taken.count()));
    return true;
  }
  CouldRun = bool(Run);
  TimedOut = Run && Run->How == ChildResult::Ending::OutOfTime;
  Failure =
      Run ? describeFailedRun(*Run, Seconds)
          : std::vector<Note>{{"when it fails, " + toString(Run.takeError())}};
  return false;
}

std::vector<Note> describeFailedRun(const ChildResult &Run, double Seconds) {
  std::vector<Note> Notes = {
      {Run.How == ChildResult::Ending::OutOfTime
           ? formatv("when it fails, it is still running after {0:F1} s",
                     Seconds)
                 .str()
           : "when it fails, it ends with " + Run.describeStatus()}};
  if (StringRef Last = lastLineOf(Run.Log); !Last.empty())
    Notes.push_back({"its last output is " + quote(Last, 300)});
  return Notes;
}

} // namespace irwhy
