// The flags that go to rustc or to Cargo. rustc only writes the IR, so those
// that are about its passes, its linker or its output are not among them.

#ifndef IRWHY_CLI_RUSTFLAGS_H
#define IRWHY_CLI_RUSTFLAGS_H

#include "cli/Options.h"

namespace irwhy::cli {

/// Returns whether \p Word is a flag for the Rust file that \p Parsed names. If
/// its value is the next of \p Words, that is taken too.
Expected<bool> takeRustFlag(StringRef Word, ArrayRef<const char *> &Words,
                            Invocation &Parsed);

} // namespace irwhy::cli

#endif
