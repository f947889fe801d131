// The user's files and folders.

#ifndef IRWHY_SUPPORT_FILES_H
#define IRWHY_SUPPORT_FILES_H

#include "support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include <vector>

namespace irwhy {

/// At no moment is the file half written. Its folder is made if need be. A file
/// that is replaced keeps its mode and, where it can, its owner. A link stays
/// one.
Error writeFile(StringRef Path, StringRef Contents);

/// Removes a file whose contents are out of date. If this process writes it
/// again, that counts as replacing it.
void removeUntilWritten(StringRef Path);

/// Writes `Stem.ll` in \p Folder, or else `Stem.2.ll` and so on, and gives its
/// path. No other process gets the same one.
Expected<std::string> writeNewFile(StringRef Folder, const Twine &Stem,
                                   StringRef Contents);

/// These three take "-" for standard input. Unlike LLVM's, they can be stopped
/// while they wait for a pipe or a terminal.
llvm::ErrorOr<int> openInput(StringRef Path);
llvm::ErrorOr<size_t> readInput(int FD, llvm::MutableArrayRef<char> Buffer);
llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
readWholeInput(StringRef Path);

/// A descriptor for a file that has no name, and starts with \p Contents. With
/// \p IsForProgram it stays open in the programs that are run.
int openMemoryFile(StringRef Contents, bool IsForProgram = false);

/// A path by which a process can open a descriptor of its own.
inline std::string pathOfDescriptor(int FD) {
  return "/dev/fd/" + std::to_string(FD);
}

/// With no `.` or `..` in it. A relative \p Path starts at \p Folder.
std::string absolutePath(StringRef Path, StringRef Folder = "");

/// From the current folder if it is under that, and else absolute.
std::string nearbyPath(StringRef Path);

/// The files and broken links under \p Folder, sorted. Links to folders are not
/// followed.
Expected<std::vector<std::string>>
listFolder(StringRef Folder, function_ref<bool(StringRef)> IsSkipped = {});

/// The name of a file or of `<stdin>`, with nothing in it that a shell or a
/// tool would act on, and no extension.
std::string fileStemOf(StringRef Path);

/// The one among the files that writeNewFile() has written there that holds
/// exactly \p Contents, if there is one.
std::optional<std::string> findFileWith(StringRef Folder, const Twine &Stem,
                                        StringRef Contents);

} // namespace irwhy

#endif
