// `check` and `explain` on many files, and `merge`.

#ifndef IRWHY_CLI_PROJECT_H
#define IRWHY_CLI_PROJECT_H

#include "cli/Commands.h"

namespace irwhy::cli {

/// Whether `explain` is to take each file on its own.
bool namesProject(ArrayRef<std::string> Files, const Invocation &Args);

/// Runs `check` on each file if \p IsStatic, and else `explain`. With
/// `--shard`, the shard's report is attached.
Expected<Answer> examineProject(const OptFlags &Flags, Invocation &Args,
                                bool IsStatic);

} // namespace irwhy::cli

#endif
