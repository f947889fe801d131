// What clang or rustc made a value for, read back from the shape of the IR.
//
// This only chooses between pieces of advice, and no verdict depends on it.

#ifndef IRWHY_IR_CONSTRUCTS_H
#define IRWHY_IR_CONSTRUCTS_H

#include "finding/Construct.h"
#include "support/LLVM.h"

namespace irwhy {

/// Of an instruction, an argument or a global. It never gives
/// Construct::Library. \p SourceLine may be empty.
Construct constructsOf(const Value &V, StringRef SourceLine);

} // namespace irwhy

#endif
