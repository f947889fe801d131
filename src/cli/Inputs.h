// The files that a command names.

#ifndef IRWHY_CLI_INPUTS_H
#define IRWHY_CLI_INPUTS_H

#include "cli/Options.h"

namespace irwhy::cli {

using Reader = decltype(&loadContents);

/// One file of IR, or C and C++ files that are linked together.
Expected<InputFile> load(ArrayRef<std::string> Files, const OptFlags &Flags,
                         const Invocation &Asked, Reader Read = loadContents);

/// Those of `--file`, which the program may read.
Error readNamedFiles(Invocation &Asked);

/// Checks what `--function` and `--emit-test` name.
Error checkNames(const LoadedModule &IR, const Invocation &Asked);

/// Refuses to write to \p Path if it is one of \p Taken, or no regular file.
Error checkDestination(StringRef Option, StringRef Path,
                       ArrayRef<std::string> Taken);

} // namespace irwhy::cli

#endif
