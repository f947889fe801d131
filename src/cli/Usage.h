// Options that a command has, but that would do nothing beside the others.

#ifndef IRWHY_CLI_USAGE_H
#define IRWHY_CLI_USAGE_H

#include "cli/Options.h"

namespace irwhy::cli {

/// What shows before any file is read.
Error checkCombination(const Invocation &Args);

/// Refuses the options for a run of the program, since there is none
/// \p Because.
Error checkNothingIsForProgram(const Invocation &Args, const Twine &Because);

} // namespace irwhy::cli

#endif
