// Joining the files of a program into one module that can be run.

#ifndef IRWHY_IR_LINK_H
#define IRWHY_IR_LINK_H

#include "support/LLVM.h"
#include <string>

namespace irwhy {

/// Renames each local symbol whose name another file uses too. The linker would
/// do that, but differently for each version of the program.
void renameClashingLocals(ArrayRef<Module *> Files);

/// Takes bitcode, in which a file may have several modules, and gives it. The
/// annotations of a declaration move to the calls in its file, since the
/// optimizer believed them there.
Expected<std::string> linkBitcode(ArrayRef<StringRef> Files);

} // namespace irwhy

#endif
