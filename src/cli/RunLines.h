// `explain` for a command that a test gives to opt or llc: from its `RUN:`
// lines, or as `wrap` is called under lit.

#ifndef IRWHY_CLI_RUNLINES_H
#define IRWHY_CLI_RUNLINES_H

#include "cli/Options.h"
#include "explain/LitTest.h"
#include "support/Child.h"

namespace irwhy::cli {

/// \p Given are the user's own flags.
Error checkUsageOfRunLines(const OptFlags &Given, const Invocation &Args);

/// The diagnosis for the worst line. It sets LLVM's options, so after it no
/// other pass may be run.
Expected<Diagnosis> checkRunLines(StringRef File, const OptFlags &Given,
                                  const Invocation &Args);

/// The same for one command, in a child, which sends its result.
void sendVerdictOf(const ToolCommand &Command, StringRef File,
                   const Invocation &Args, raw_ostream &Output);
CheckedRunLine receiveVerdict(const ChildResult &Ended);

} // namespace irwhy::cli

#endif
