// Checks that what machine code makes visible refines a Snapshot of the source,
// as refine/harness/Match.h does for IR. Machine code has only bits, so there
// is no provenance to compare, and nothing can be less defined.

#ifndef IRWHY_CODEGEN_NATIVEMATCH_H
#define IRWHY_CODEGEN_NATIVEMATCH_H

#include "codegen/NativeMemory.h"
#include "refine/harness/Match.h"

namespace irwhy::codegen {

/// \p Now has the machine code's lanes, and otherwise the state in which the
/// source ended. At the function's end, the bytes that the source did not write
/// must also be as they were.
refine::Difference matchNative(const refine::Snapshot &Expected,
                               const refine::TargetState &Now,
                               NativeMemory &Memory, Runner &Process);

} // namespace irwhy::codegen

#endif
