// Decides what is printed where, and the exit status.

#ifndef IRWHY_CLI_PRINTANSWER_H
#define IRWHY_CLI_PRINTANSWER_H

#include "cli/Commands.h"

namespace irwhy::cli {

enum ExitStatus : uint8_t { NothingFound, Found, BadInput, Inconclusive };

/// The answer is given even if its file cannot be written.
int printAnswer(const Answer &Given, const Invocation &Args);
int reportError(Error Failure, const Invocation &Args);

/// Ends the process: by the signal that asked for a stop, if one did, so that a
/// shell's loop ends too.
[[noreturn]] void finish(int Status);

} // namespace irwhy::cli

#endif
