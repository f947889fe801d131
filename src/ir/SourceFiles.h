// The front end's source, found through debug info.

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

  /// For source that was compiled here, perhaps in another folder.
  void namePathsFromHere() { NamesFromHere = true; }
  /// The text of each file in which something was found, after its name.
  std::vector<std::pair<std::string, StringRef>> texts() const;

private:
  std::string nameOf(const llvm::DIFile &File) const;
  std::optional<SourcePosition> at(const llvm::Metadata *File, unsigned Line,
                                   unsigned Column);
  /// Nothing unless the file has the checksum that the debug info gives. So a
  /// line is never stale, and IR cannot have just any file shown.
  StringRef contentsOf(const llvm::DIFile &File);

  llvm::DenseMap<const llvm::DIFile *, std::unique_ptr<llvm::MemoryBuffer>>
      Read;
  bool NamesFromHere = false;
};

} // namespace irwhy

#endif
