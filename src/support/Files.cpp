#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy {

Error writeFile(StringRef Path, StringRef Contents) {
  // A link stays one.
  SmallString<128> Target;
  if (!sys::fs::real_path(Path, Target))
    Path = Target;
  if (StringRef Folder = sys::path::parent_path(Path); !Folder.empty())
    if (std::error_code Failure = sys::fs::create_directories(Folder))
      return createFileError(Folder, Failure);
  // writeToOutput() would put the file in place even if the disk is full.
  Expected<sys::fs::TempFile> Temporary =
      sys::fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Temporary)
    return createFileError(Path, Temporary.takeError());
  raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  OS << Contents;
  std::error_code Failure = OS.error();
  OS.clear_error();
  if (Failure)
    return joinErrors(createFileError(Path, Failure), Temporary->discard());
  return Temporary->keep(Path);
}

std::string fileStemOf(StringRef Path) {
  return safeFileName(sys::path::stem(Path).trim("<>"));
}

std::string unusedPath(StringRef Folder, const Twine &Stem,
                       std::optional<StringRef> Contents) {
  for (unsigned Copy = 1;; ++Copy) {
    SmallString<128> Path(Folder);
    sys::path::append(Path,
                      Stem + (Copy == 1 ? "" : "." + utostr(Copy)) + ".ll");
    if (!sys::fs::exists(Path))
      return Path.str().str();
    if (auto Old = MemoryBuffer::getFile(Path);
        Old && (*Old)->getBuffer() == Contents)
      return Path.str().str();
  }
}

} // namespace irwhy
