// The commands that a test ran, and the programs that those name.

#ifndef IRWHY_TRIAGE_SCRIPT_H
#define IRWHY_TRIAGE_SCRIPT_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy::triage {

/// Splits a command that a log quotes into words.
std::vector<std::string> wordsOf(StringRef Command);

/// One program of a pipeline, without the `not` and `env` before it.
struct Invocation {
  std::string Path;
  std::vector<std::string> Arguments = {};

  /// With no folder and no `.exe`.
  StringRef name() const;
};

/// A program or plugin that is given to another counts too.
std::vector<Invocation> invocationsIn(ArrayRef<std::string> Commands);

/// lit shows each RUN line up to the one that failed. An excerpt may lack some,
/// and then the test may have run anything.
class Script {
public:
  void add(StringRef Command);
  /// No command of the test can come before this line of the log.
  void noteStart() { HasStart |= Commands.empty(); }
  /// The log leaves out lines here.
  void noteGap() { IsAfterGap = true; }
  /// The last command has failed, so the test ran no further one.
  void noteFailure() { HasFailed |= !IsAfterGap; }

  bool isComplete() const {
    return HasStart && !LacksCommand && !Commands.empty() &&
           (HasFailed || !IsAfterGap);
  }
  ArrayRef<std::string> commands() const { return Commands; }

private:
  std::vector<std::string> Commands;
  size_t Bytes = 0;
  bool HasStart = false, HasFailed = false, IsAfterGap = false,
       LacksCommand = false;
};

} // namespace irwhy::triage

#endif
