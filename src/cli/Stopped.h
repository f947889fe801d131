// What a command says before it has finished: on a terminal as it goes, and in
// its report if it is stopped.

#ifndef IRWHY_CLI_STOPPED_H
#define IRWHY_CLI_STOPPED_H

#include "cli/Commands.h"

namespace irwhy::cli {

/// Lets a command be stopped, until the first of these is destroyed. Its answer
/// is then what the latest one's \p Report makes of a finding that describes
/// the stop.
///
/// A stop may come at any allocation. So \p Report may read only what changes
/// by a move or under stop::Deferred, and it starts no child.
class IfStopped {
public:
  IfStopped(const Invocation &Args, std::function<Answer(Finding)> Report);
  IfStopped(const IfStopped &) = delete;
  ~IfStopped();
};

/// What was settled when \p Why stopped the command, ready for the user.
Diagnosis settledBefore(Finding Why, const Invocation &Args);

/// From now on, a terminal shows each result as soon as it is settled.
void showAsSettled(Invocation &Args);

} // namespace irwhy::cli

#endif
