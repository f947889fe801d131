#include "support/Files.h"
#include "support/Log.h"
#include "support/Stop.h"
#include "support/Text.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include <fcntl.h>
#include <filesystem>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy {

/// What removeUntilWritten() has removed, by absolute path.
static StringMap<sys::fs::file_status> &removedFiles() {
  static StringMap<sys::fs::file_status> Removed;
  return Removed;
}

/// Unlike real_path(), it also follows a link to a file that is not there.
static std::string followLinks(StringRef Path) {
  constexpr unsigned MostLinks = 40;
  std::filesystem::path Target = Path.str();
  std::error_code Failure;
  for (unsigned Count = 0; Count != MostLinks; ++Count) {
    std::filesystem::path Next = std::filesystem::read_symlink(Target, Failure);
    if (Failure)
      break;
    Target = Target.parent_path() / Next;
  }
  return Target;
}

static std::optional<sys::fs::file_status> statusToKeep(StringRef Path) {
  if (sys::fs::file_status Status; !sys::fs::status(Path, Status))
    return Status;
  auto Removed = removedFiles().find(absolutePath(Path));
  return Removed == removedFiles().end() ? std::nullopt
                                         : std::optional(Removed->second);
}

static void copyPermissions(const sys::fs::file_status &From, int FD) {
  sys::fs::perms Mode = From.permissions() & sys::fs::all_all;
  // Only root may give a file away. In another group, the group's rights would
  // go to other people.
  if (sys::fs::changeFileOwnership(FD, From.getUser(), From.getGroup()) &&
      sys::fs::changeFileOwnership(FD, -1, From.getGroup()))
    Mode &= ~sys::fs::group_all;
  // Some file systems have no modes.
  std::ignore = sys::fs::setPermissions(FD, Mode);
}

void removeUntilWritten(StringRef Path) {
  std::string Target = followLinks(Path);
  if (std::optional<sys::fs::file_status> Old = statusToKeep(Target))
    removedFiles()[absolutePath(Target)] = *Old;
  // In a folder that cannot be written, the file itself may still be.
  if (std::error_code Failure = sys::fs::remove(Target))
    std::filesystem::resize_file(Target, 0, Failure);
}

Error writeFile(StringRef Path, StringRef Contents) {
  auto Refuse = [Name = Path](const Twine &Why) {
    return createStringError("cannot write " + Name + ": " + Why);
  };
  verbose::Question Logged("write " + Path);
  stop::Deferred UntilInPlace;
  stop::SignalsBlocked Blocked;
  std::string Target = followLinks(Path);
  Path = Target;
  std::optional<sys::fs::file_status> Old = statusToKeep(Path);
  if ((Old && !sys::fs::is_regular_file(*Old)) ||
      sys::fs::is_symlink_file(Path))
    return Refuse("it is not a regular file");
  if (StringRef Folder = sys::path::parent_path(Path); !Folder.empty())
    if (std::error_code Failure = sys::fs::create_directories(Folder))
      return Refuse(Failure.message());
  // writeToOutput() would put the file in place even if the disk is full, and
  // TempFile would install LLVM's signal handlers in place of ours.
  int FD = -1;
  SmallString<128> Temporary;
  if (std::error_code Failure = sys::fs::createUniqueFile(
          Path + ".%%%%%%.tmp", FD, Temporary, sys::fs::OF_None,
          Old ? sys::fs::owner_read | sys::fs::owner_write
              : sys::fs::all_read | sys::fs::all_write))
    return Refuse(Failure.message());
  if (Old)
    copyPermissions(*Old, FD);
  raw_fd_ostream OS(FD, /*shouldClose=*/true, /*unbuffered=*/true);
  OS << Contents;
  OS.close();
  std::error_code Failure = OS.error();
  OS.clear_error();
  // A file that is a mount point cannot be replaced.
  if (!Failure && sys::fs::rename(Temporary, Path))
    Failure = sys::fs::copy_file(Temporary, Path);
  std::ignore = sys::fs::remove(Temporary);
  if (Failure)
    return Refuse(Failure.message());
  return Error::success();
}

ErrorOr<int> openInput(StringRef Path) {
  if (Path == "-")
    return STDIN_FILENO;
  // Or else a named pipe would block here until it has a writer.
  int FD = open(Path.str().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (FD < 0)
    return errnoAsErrorCode();
  fcntl(FD, F_SETFL, 0);
  return FD;
}

ErrorOr<size_t> readInput(int FD, MutableArrayRef<char> Buffer) {
  stop::waitForInput(FD);
  return expectedToErrorOr(sys::fs::readNativeFile(FD, Buffer));
}

ErrorOr<std::unique_ptr<MemoryBuffer>> readWholeInput(StringRef Path) {
  if (Path != "-" && sys::fs::is_regular_file(Path))
    return MemoryBuffer::getFile(Path);
  ErrorOr<int> FD = openInput(Path);
  if (!FD)
    return FD.getError();
  scope_exit Close([&] {
    if (Path != "-")
      close(*FD);
  });
  SmallVector<char, 0> Bytes;
  for (std::array<char, 65536> Chunk;;) {
    ErrorOr<size_t> Size = readInput(*FD, Chunk);
    if (!Size)
      return Size.getError();
    if (*Size == 0)
      return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes));
    Bytes.append(Chunk.data(), Chunk.data() + *Size);
  }
}

int openMemoryFile(StringRef Contents, bool IsForProgram) {
  int FD = memfd_create("irwhy", MFD_CLOEXEC);
  if (FD < 0)
    return FD;
  raw_fd_ostream File(FD, /*shouldClose=*/IsForProgram);
  File << Contents;
  File.seek(0);
  // The lowest ones are replaced by the program's own streams.
  constexpr int Lowest = 10;
  return IsForProgram ? fcntl(FD, F_DUPFD, Lowest) : FD;
}

std::string absolutePath(StringRef Path, StringRef Folder) {
  SmallString<128> Whole(Path);
  if (!Folder.empty())
    sys::path::make_absolute(Folder, Whole);
  std::ignore = sys::fs::make_absolute(Whole);
  sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  return std::string(Whole);
}

std::string nearbyPath(StringRef Path) {
  std::string Whole = absolutePath(Path), Here = absolutePath(".");
  if (Whole == Here || Whole.starts_with(Here + "/"))
    return Whole == Here ? "." : Whole.substr(Here.size() + 1);
  // Either may have been reached through a link.
  SmallString<128> Real, RealHere;
  if (!sys::fs::real_path(Whole, Real) && !sys::fs::real_path(Here, RealHere) &&
      Real.starts_with((RealHere + "/").str()))
    return Real.substr(RealHere.size() + 1).str();
  return Whole;
}

Expected<std::vector<std::string>>
listFolder(StringRef Folder, function_ref<bool(StringRef)> IsSkipped) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           At(Folder, Failure, /*follow_symlinks=*/false),
       End;
       At != End && !Failure; At.increment(Failure))
    if (IsSkipped && IsSkipped(At->path()))
      At.no_push();
    else if (sys::fs::is_regular_file(At->path()) ||
             !sys::fs::exists(At->path()))
      Paths.push_back(sys::path::remove_leading_dotslash(At->path()).str());
  if (Failure)
    return createStringError("cannot read the folder " + Folder + ": " +
                             Failure.message());
  sort(Paths);
  return Paths;
}

std::string fileStemOf(StringRef Path) {
  return safeFileName(sys::path::stem(Path).trim("<>"));
}

static SmallString<128> numberedPath(StringRef Folder, const Twine &Stem,
                                     unsigned Copy) {
  SmallString<128> Path(Folder);
  sys::path::append(Path, Stem + (Copy == 1 ? "" : "." + utostr(Copy)) + ".ll");
  return Path;
}

Expected<std::string> writeNewFile(StringRef Folder, const Twine &Stem,
                                   StringRef Contents) {
  // The name is taken by an empty file at first.
  stop::Deferred UntilWritten;
  stop::SignalsBlocked Blocked;
  // If that fails, so does what follows.
  std::ignore = sys::fs::create_directories(Folder);
  for (unsigned Copy = 1;; ++Copy) {
    std::string Path(numberedPath(Folder, Stem, Copy));
    int FD = -1;
    std::error_code Failure =
        sys::fs::openFileForWrite(Path, FD, sys::fs::CD_CreateNew);
    if (Failure == std::errc::file_exists)
      continue;
    if (Failure)
      return createStringError("cannot write " + Path + ": " +
                               Failure.message());
    std::ignore = sys::fs::closeFile(FD);
    if (Error Unwritten = writeFile(Path, Contents)) {
      std::ignore = sys::fs::remove(Path);
      return Unwritten;
    }
    return Path;
  }
}

std::optional<std::string> findFileWith(StringRef Folder, const Twine &Stem,
                                        StringRef Contents) {
  for (unsigned Copy = 1;; ++Copy) {
    SmallString<128> Path = numberedPath(Folder, Stem, Copy);
    if (!sys::fs::exists(Path))
      return std::nullopt;
    if (auto Old = MemoryBuffer::getFile(Path);
        Old && (*Old)->getBuffer() == Contents)
      return Path.str().str();
  }
}

} // namespace irwhy
