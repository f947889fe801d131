// The files that a command names.

#ifndef IRWHY_CLI_INPUTS_H
#define IRWHY_CLI_INPUTS_H

#include "cli/Options.h"
#include "project/ProjectFiles.h"

namespace irwhy::cli {

/// Parses the flags for opt and clang, and completes Invocation::Options from
/// them.
Expected<OptFlags> prepareOptions(Invocation &Args);

using Reader = decltype(&loadContents);

/// Reads IR as the opt of \p Flags does.
std::function<Expected<InputFile>(StringRef Contents, StringRef Name)>
parserFor(const OptFlags &Flags, Reader Read = loadContents,
          Empty IfEmpty = Empty::Refused);

/// One file of IR, or source files that are linked together.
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

/// The input of a command that may run it. It need not pass the verifier.
Expected<InputFile> loadProgram(const OptFlags &Flags, const Invocation &Args);

/// The input of a command that gives no verdict, for which invalid IR is an
/// error.
Expected<InputFile> loadValid(const OptFlags &Flags, const Invocation &Args);

/// Checks what `--function` names.
Error checkNames(const InputFile &Input, const Invocation &Args);

} // namespace irwhy::cli

#endif
