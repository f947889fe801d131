#ifndef IRWHY_CLI_COMMANDS_H
#define IRWHY_CLI_COMMANDS_H

#include "cli/Options.h"
#include <variant>

namespace irwhy::cli {

using Answer = std::variant<Report, Life>;

/// Answers \p Asked. Unless it wants JSON, `run` passes the program's output on
/// as it is made.
Expected<Answer> answer(Invocation &Asked);

} // namespace irwhy::cli

#endif
