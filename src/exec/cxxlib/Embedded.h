// The archive of bitcode that is made from this folder's other sources.

#ifndef IRWHY_EXEC_CXXLIB_EMBEDDED_H
#define IRWHY_EXEC_CXXLIB_EMBEDDED_H

#include "support/LLVM.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <optional>

namespace irwhy::exec {

struct LibraryMember {
  /// In the archive, whose order is that of CMakeLists.txt.
  uint64_t Offset;
  llvm::MemoryBufferRef Bitcode;
};

/// The first member that defines \p Symbol.
std::optional<LibraryMember> findLibraryMember(StringRef Symbol);

} // namespace irwhy::exec

#endif
