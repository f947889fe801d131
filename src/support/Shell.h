// Running a user's shell command.

#ifndef IRWHY_SUPPORT_SHELL_H
#define IRWHY_SUPPORT_SHELL_H

#include "support/Child.h"

namespace irwhy {

/// Where the file goes in a command.
constexpr llvm::StringLiteral FilePlaceholder = "{}";

struct ShellCommand {
  std::string Script;
  /// On the clock.
  double Seconds;
  /// These two run before and after it, in a process that outlives irwhy if
  /// that is killed. The script gets the environment that the first leaves.
  function_ref<Error()> SetUp = {};
  function_ref<void()> CleanUp = {};
};

/// Whatever the command started is gone afterwards. The log has the end of its
/// output.
Expected<ChildResult> runShell(const ShellCommand &What);

/// Writes \p Contents to a new folder, and runs \p Command on that file for at
/// most \p Seconds on the clock. The folder and whatever the command started
/// are gone afterwards, even if irwhy is killed.
Expected<ChildResult> runOnFile(StringRef Command, StringRef FileName,
                                StringRef Contents, double Seconds);

} // namespace irwhy

#endif
