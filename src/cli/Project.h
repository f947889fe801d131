// `check` and `explain` on many files, and `merge`.

#ifndef IRWHY_CLI_PROJECT_H
#define IRWHY_CLI_PROJECT_H

#include "cli/Commands.h"

namespace irwhy::cli {

/// Whether `explain` is to take each file on its own.
bool namesProject(ArrayRef<std::string> Files, const Invocation &Args);

/// With `--shard`, its report goes in \p ToSave.
Expected<project::Project> examineProject(const OptFlags &Flags,
                                          Invocation &Args, Attachment &ToSave);

Expected<project::Project> mergeShards(const Invocation &Args);

} // namespace irwhy::cli

#endif
