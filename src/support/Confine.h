// Machine code that is made from the input may be a stranger's. So it can open
// no file, reach no network and start no process.

#ifndef IRWHY_SUPPORT_CONFINE_H
#define IRWHY_SUPPORT_CONFINE_H

#include "support/LLVM.h"

namespace irwhy {

/// In a child: from now on it can only manage its memory, write to its standard
/// streams, and end.
Error confineThisProcess();

/// In a child: runs a statically linked executable, or an emulator of one. If
/// it returns no error, it is execve() that failed, and `errno` says why.
///
/// An emulator has to load its own libraries, and the kernel cannot tell its
/// system calls from the program's. So the process starts out able to read
/// files, and the executable's first instructions must give that up, by setting
/// its limit on open files to zero. It has no right to raise the limit again.
Error executeConfined(const char *Path, char **Argv, char **Envp);

} // namespace irwhy

#endif
