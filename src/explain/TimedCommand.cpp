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
  LastOutput = Run ? lastLineOf(Run->Log) : "";
  Ending = !Run ? toString(Run.takeError())
           : TimedOut
               ? formatv("it is still running after {0:F1} s", Seconds).str()
               : "it ends with " + Run->describeStatus();
  return false;
}

std::vector<Note> TimedCommand::describeFailure() const {
  std::vector<Note> Notes;
  if (!Ending.empty())
    Notes.push_back({"when it fails, " + Ending});
  if (!LastOutput.empty())
    Notes.push_back({"its last output is " + quote(LastOutput, 300)});
  return Notes;
}

} // namespace irwhy
