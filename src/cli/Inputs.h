// The files that a command names.

#ifndef IRWHY_CLI_INPUTS_H
#define IRWHY_CLI_INPUTS_H

#include "cli/Options.h"
#include "project/ProjectFiles.h"

namespace irwhy::cli {

using Reader = decltype(&loadContents);

/// One file of IR, or C and C++ files that are linked together.
Expected<InputFile> load(ArrayRef<std::string> Files, const OptFlags &Flags,
                         const Invocation &Args);

/// Those of a project, with the flags of `--compile-commands`. What is under
/// \p Skipped is left out of a folder.
Expected<project::ProjectFiles> listFiles(ArrayRef<std::string> Paths,
                                          const Invocation &Args,
                                          StringRef Skipped);
Expected<InputFile> loadFile(const project::ProjectFile &File,
                             const OptFlags &Flags, const Invocation &Args,
                             Reader Read = loadContents);

/// Those of `--file`, which the program may read.
Error readNamedFiles(Invocation &Args);

/// Checks what `--function` names.
Error checkNames(const InputFile &Input, const Invocation &Args);

} // namespace irwhy::cli

#endif
