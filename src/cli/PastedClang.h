// A `clang` command or a crash reproducer in place of a file and its flags.

#ifndef IRWHY_CLI_PASTEDCLANG_H
#define IRWHY_CLI_PASTEDCLANG_H

#include "cli/Options.h"

namespace irwhy::cli {

/// Takes \p Word if it starts a command of clang, and then all of \p Words but
/// irwhy's own options, which stay.
bool takeClangCommand(StringRef Word, std::vector<const char *> &Words,
                      Invocation &Parsed);

/// Replaces such a command, or a reproducer among the files, by its sources and
/// its pipeline.
Error expandClangCommand(Invocation &Args);

} // namespace irwhy::cli

#endif
