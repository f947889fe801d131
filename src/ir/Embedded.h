// Bitcode inside object files and archives.

#ifndef IRWHY_IR_EMBEDDED_H
#define IRWHY_IR_EMBEDDED_H

#include "support/LLVM.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <optional>

namespace irwhy {

/// \p Object itself if it is bitcode, or else what it has embedded, as by
/// `-fembed-bitcode` or `-ffat-lto-objects`.
std::optional<llvm::MemoryBufferRef> bitcodeIn(llvm::MemoryBufferRef Object);

/// Calls \p Visit with each member if \p File is an archive, and else with
/// \p File. The members of a thin archive last only until it returns.
Error forEachObject(llvm::MemoryBufferRef File,
                    function_ref<Error(llvm::MemoryBufferRef)> Visit);

/// Whether it starts as an object file or an archive does.
bool isObjectOrArchive(StringRef Contents);

/// Whether the file is bitcode, or has some in an object.
bool holdsBitcode(StringRef Path);

} // namespace irwhy

#endif
