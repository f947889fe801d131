// LLVM walks types, constants and metadata by recursion, and so do we. A limit
// on their depth keeps that within the stack.

#ifndef IRWHY_IR_NESTING_H
#define IRWHY_IR_NESTING_H

#include "support/LLVM.h"

namespace irwhy {

constexpr unsigned MaxNesting = 256;

/// Checks the brackets of \p Text, before it is parsed.
Error checkNesting(StringRef Text, StringRef Name);

/// Checks for depth that needs no brackets: named types, and bitcode.
Error checkNesting(const Module &M, StringRef Name);

} // namespace irwhy

#endif
