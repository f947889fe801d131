// Rejects options that would have no effect, given the other options.

#ifndef IRWHY_CLI_USAGE_H
#define IRWHY_CLI_USAGE_H

#include "cli/Options.h"

namespace irwhy::cli {

/// The checks that need no input file.
Error checkCombination(const Invocation &Args);

/// Refuses the options for a run of the program, since there is none
/// \p Because.
Error checkNothingIsForProgram(const Invocation &Args, const Twine &Because);

} // namespace irwhy::cli

#endif
