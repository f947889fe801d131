// The files that a command writes.

#ifndef IRWHY_CLI_OUTPUTS_H
#define IRWHY_CLI_OUTPUTS_H

#include "cli/Options.h"

namespace irwhy::cli {

/// Where `--shard` writes its report.
std::string shardPath(const Invocation &Args);

/// Refuses to write over a file that the command reads, or twice to one file.
Error checkOutputs(const Invocation &Args);

/// Removes the page, the bug report, the test and the shard's report that an
/// earlier run left where this one is to write. If this run fails, a stale
/// report cannot then be mistaken for its result.
void removeOldReports(const Invocation &Args);

} // namespace irwhy::cli

#endif
