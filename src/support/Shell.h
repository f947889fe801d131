// Running a user's shell command on a file that we make.

#ifndef IRWHY_SUPPORT_SHELL_H
#define IRWHY_SUPPORT_SHELL_H

#include "support/Child.h"

namespace irwhy {

/// Where the file goes in a command.
constexpr llvm::StringLiteral FilePlaceholder = "{}";

/// Writes \p Contents to a new folder, and runs \p Command on that file for at
/// most \p Seconds on the clock. The folder and whatever the command started
/// are gone afterwards, even if irwhy is killed.
Expected<ChildResult> runOnFile(StringRef Command, StringRef FileName,
                                StringRef Contents, double Seconds);

} // namespace irwhy

#endif
