// The files that `irwhy reduce` writes.

#ifndef IRWHY_CLI_REDUCTION_H
#define IRWHY_CLI_REDUCTION_H

#include "cli/Options.h"

namespace irwhy::cli {

/// Writes the reduced file, and the bug report if one is asked for.
Expected<Diagnosis> reduceToFiles(const InputFile &Input, const OptFlags &Flags,
                                  const Invocation &Args);

} // namespace irwhy::cli

#endif
