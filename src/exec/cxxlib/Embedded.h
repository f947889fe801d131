#ifndef IRWHY_EXEC_CXXLIB_EMBEDDED_H
#define IRWHY_EXEC_CXXLIB_EMBEDDED_H

#include "support/LLVM.h"

namespace irwhy::exec {

/// The bitcode of this folder's other sources. Empty if it could not be built.
StringRef embeddedLibrary();

} // namespace irwhy::exec

#endif
