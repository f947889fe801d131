// Options that LLVM's parser accepts, but that irwhy could not honour.

#ifndef IRWHY_PIPELINE_REFUSEDFLAGS_H
#define IRWHY_PIPELINE_REFUSEDFLAGS_H

#include "support/LLVM.h"

namespace irwhy {

/// Whether no pass on IR reads the option \p Name.
bool isForCodeGenerator(StringRef Name);

/// \p IsOfLLVM is false for the option of a plugin or a fork, from whose name
/// nothing can be told.
Error checkNotRefused(StringRef Name, StringRef Value, bool IsOfLLVM);

/// Whether it asks for remarks, statistics or dumps, and changes nothing.
bool onlyPrints(StringRef Name, bool IsOfLLVM);

} // namespace irwhy

#endif
