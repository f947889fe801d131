// What the commands that give a verdict do before and after their own work.

#ifndef IRWHY_CLI_DIAGNOSE_H
#define IRWHY_CLI_DIAGNOSE_H

#include "cli/Options.h"

namespace irwhy::cli {

/// Sets up the program's arguments and standard input in \p Args, calls
/// \p Engine, and finishes its diagnosis of \p Input.
Expected<Diagnosis> diagnoseInput(const InputFile &Input, const OptFlags &Flags,
                                  Invocation &Args,
                                  function_ref<Expected<Diagnosis>()> Engine);

/// Adds the warnings from loading \p Input, and prepares \p Result for the
/// user.
void finishDiagnosis(Diagnosis &Result, const InputFile &Input);

/// For a file that could not be checked through no fault of its own.
Diagnosis diagnoseUnchecked(Finding Why);

} // namespace irwhy::cli

#endif
