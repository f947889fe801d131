// `irwhy triage`: reads the log, the change and the history that are named.

#ifndef IRWHY_CLI_TRIAGE_H
#define IRWHY_CLI_TRIAGE_H

#include "cli/Options.h"
#include "triage/Failure.h"

namespace irwhy::cli {

Expected<triage::Triage> triageLog(const Invocation &Args);

} // namespace irwhy::cli

#endif
