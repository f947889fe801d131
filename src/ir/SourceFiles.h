// The front end's source, as debug info tells of it.

#ifndef IRWHY_IR_SOURCEFILES_H
#define IRWHY_IR_SOURCEFILES_H

#include "finding/Finding.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm {
class DIFile;
class Metadata;
} // namespace llvm

namespace irwhy {

class SourceFiles {
public:
  /// Of an instruction, a function or a global. Its debug info need not have
  /// passed the verifier.
  std::optional<SourcePosition> find(const Value &V);

private:
  std::optional<SourcePosition> at(const llvm::Metadata *File, unsigned Line,
                                   unsigned Column);
  /// Nothing unless the file has the checksum that the debug info gives. So a
  /// line is never stale, and IR cannot have just any file shown.
  StringRef contentsOf(const llvm::DIFile &File);

  llvm::DenseMap<const llvm::DIFile *, std::unique_ptr<llvm::MemoryBuffer>>
      Read;
};

} // namespace irwhy

#endif
