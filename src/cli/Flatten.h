#ifndef IRWHY_CLI_FLATTEN_H
#define IRWHY_CLI_FLATTEN_H

#include "cli/Commands.h"

namespace irwhy::cli {

/// Writes the file of `-o`, if there is one.
Expected<Flattened> flattenInput(const InputFile &Input,
                                 const Invocation &Args);

} // namespace irwhy::cli

#endif
