// The flags that go to clang. clang only emits the IR, and irwhy runs the
// passes. So a flag that would change clang's own pipeline is translated to the
// opt flag with the same effect, or else rejected.

#ifndef IRWHY_CLI_COMPILERFLAGS_H
#define IRWHY_CLI_COMPILERFLAGS_H

#include "cli/Options.h"

namespace irwhy::cli {

/// `-I`, `-D`, `-U` and `-std=`, which no option of opt's resembles.
bool isOnlyForCompiler(StringRef Word);
/// `-f...`, `-m...`, `-W...`, `-g...`, `-w` and `-pthread`, which some do.
bool mayBeForCompiler(StringRef Word);

/// Whether it looks like `-lz` or `-Llib`. It may also be a flag of opt's.
bool mayBeForLinker(StringRef Word);

/// Moves the words of Invocation::Rest that are for clang to
/// Invocation::CompilerFlags, and reads the others as opt's.
Expected<OptFlags> readFlags(Invocation &Args);

/// What clang's own pipeline is with \p CompilerFlags, the first of which is
/// its level. Flags that do not bear on the passes are ignored.
Expected<OptFlags> pipelineOfClang(ArrayRef<std::string> CompilerFlags);

} // namespace irwhy::cli

#endif
