// C and C++ as input.

#ifndef IRWHY_IR_COMPILE_H
#define IRWHY_IR_COMPILE_H

#include "ir/Load.h"

namespace irwhy {

/// Goes by the extension.
bool isSourceFile(StringRef Path);

/// Compiles \p Paths with clang, runs no pass on them, and links them.
Expected<InputFile> compileInput(ArrayRef<std::string> Paths,
                                 ArrayRef<std::string> Flags,
                                 const TargetOverrides &Target);

} // namespace irwhy

#endif
