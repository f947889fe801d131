// Libraries of bitcode that a program is linked with, such as Rust's `std`.
// They are interpreted like the program, but as in a build, no pass sees them.

#ifndef IRWHY_IR_LIBRARIES_H
#define IRWHY_IR_LIBRARIES_H

#include "support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include <vector>

namespace irwhy {

class Libraries {
public:
  /// \p File is an object file or an archive of them, each of which is bitcode
  /// or has it embedded. Returns how many of its objects have none.
  Expected<unsigned> add(std::unique_ptr<llvm::MemoryBuffer> File);

  struct Member {
    /// How many were added before it.
    unsigned Position;
    llvm::MemoryBufferRef Bitcode;
  };
  /// The first that defines \p Symbol.
  std::optional<Member> find(StringRef Symbol) const;
  /// The bitcode that was added first, if any was.
  llvm::MemoryBufferRef first() const { return First; }

private:
  /// Returns whether it has bitcode.
  Expected<bool> addObject(llvm::MemoryBufferRef Object);

  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Files;
  llvm::StringMap<Member> BySymbol;
  llvm::MemoryBufferRef First;
  unsigned Count = 0;
};

} // namespace irwhy

#endif
