// The commands that run nothing.

#ifndef IRWHY_CLI_STATIC_H
#define IRWHY_CLI_STATIC_H

#include "cli/Commands.h"

namespace irwhy::cli {

/// Checks each file on its own. With several, one that cannot be read is a
/// finding.
Expected<Report> checkFiles(const OptFlags &Flags, const Invocation &Asked);

/// Writes the file of `-o`, if there is one.
Expected<Flattened> flattenInput(const InputFile &Input, const OptFlags &Flags,
                                 const Invocation &Asked);

} // namespace irwhy::cli

#endif
