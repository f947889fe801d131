// The files that a command names.

#ifndef IRWHY_CLI_INPUTS_H
#define IRWHY_CLI_INPUTS_H

#include "cli/Options.h"

namespace irwhy::cli {

/// One file of IR, or C and C++ files that are linked together.
Expected<InputFile> load(ArrayRef<std::string> Files, const OptFlags &Flags,
                         const Invocation &Asked);

/// Those of `--file`, which the program may read.
Error readNamedFiles(Invocation &Asked);

/// Checks what `--function` and `--emit-test` name.
Error checkNames(const LoadedModule &IR, const Invocation &Asked);

} // namespace irwhy::cli

#endif
