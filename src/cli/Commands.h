#ifndef IRWHY_CLI_COMMANDS_H
#define IRWHY_CLI_COMMANDS_H

#include "cli/Options.h"

namespace irwhy::cli {

/// Answers \p Asked. Unless it wants JSON, `run` passes the program's output on
/// as it is made.
Expected<Report> answer(Invocation &Asked);

} // namespace irwhy::cli

#endif
