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
  /// \p IRPath is the file that the module was read from.
  explicit SourceFiles(StringRef IRPath) : IRPath(IRPath) {}

  /// Of an instruction, a function or a global. Its debug info need not have
  /// passed the verifier. Library code that was inlined is at the user's call.
  std::optional<SourcePosition> find(const Value &V);

  /// For source that was compiled here, perhaps in another folder.
  void namePathsFromHere() { NamesFromHere = true; }
  /// The text of each file in which something was found, after its name.
  std::vector<std::pair<std::string, StringRef>> texts() const;

private:
  std::string nameOf(const llvm::DIFile &File) const;
  std::optional<SourcePosition> at(const llvm::Metadata *File,
                                   const llvm::Metadata *Scope, unsigned Line,
                                   unsigned Column);
  /// A line must not be stale, and IR must not have just any file shown. So
  /// this is nothing unless the file has the checksum that the debug info
  /// gives. Most front ends give none, and then it must be the IR's own
  /// sibling.
  StringRef contentsOf(const llvm::DIFile &File);

  llvm::DenseMap<const llvm::DIFile *, std::unique_ptr<llvm::MemoryBuffer>>
      Read;
  std::string IRPath;
  bool NamesFromHere = false;
};

} // namespace irwhy

#endif
