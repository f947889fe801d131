// A user's shell command that is run on many versions of a module.

#ifndef IRWHY_EXPLAIN_TIMEDCOMMAND_H
#define IRWHY_EXPLAIN_TIMEDCOMMAND_H

#include "finding/Finding.h"

namespace irwhy {

struct ChildResult;

/// How a run of a user's command failed, that was allowed \p Seconds.
std::vector<Note> describeFailedRun(const ChildResult &Run, double Seconds);

class TimedCommand {
public:
  /// \p Seconds is the limit until the command has once succeeded.
  TimedCommand(std::string Command, std::string FileName, double Seconds)
      : Command(std::move(Command)), FileName(std::move(FileName)),
        Seconds(Seconds) {}

  bool succeedsOn(StringRef IR);

  // These are about the last run that failed.
  bool couldRun() const { return CouldRun; }
  bool timedOut() const { return TimedOut; }
  std::vector<Note> describeFailure() const { return Failure; }

private:
  std::string Command, FileName;
  double Seconds;
  std::vector<Note> Failure;
  bool HasSucceeded = false, CouldRun = true, TimedOut = false;
};

} // namespace irwhy

#endif
