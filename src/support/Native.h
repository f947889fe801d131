// Runs IR as machine code. It may be a stranger's, so the child that compiles
// and runs it can open no file, reach no network and start no process.

#ifndef IRWHY_SUPPORT_NATIVE_H
#define IRWHY_SUPPORT_NATIVE_H

#include "support/Child.h"

namespace irwhy {

/// Calls the `main` of \p Text, compiled as lli compiles it. What it prints is
/// in the log. An error says why it cannot be run on this machine.
Expected<ChildResult> runNatively(StringRef Text, const ChildLimits &Limits);

} // namespace irwhy

#endif
