#include "bisect/Substitution.h"
#include "bisect/Recording.h"
#include "finding/Archive.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;

namespace irwhy::bisection {
namespace {

/// It is written once the copy of the original is whole.
struct Substituted {
  std::string Path;
  uint64_t Seconds = 0, Nanoseconds = 0;
  /// Of what took its place. Empty until that is whole.
  std::string Hash;
};

void listFields(Substituted &File, Archive &Field) {
  Field("path", File.Path);
  Field("seconds", File.Seconds);
  Field("nanoseconds", File.Nanoseconds);
  Field("hash", File.Hash);
}

} // namespace

static Error overwrite(const Substituted &File, const Twine &From) {
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(File.Path);
  if (!Mode)
    return createFileError(File.Path, Mode.getError());
  std::ignore =
      sys::fs::setPermissions(File.Path, *Mode | sys::fs::owner_write);
  std::error_code Failure = sys::fs::copy_file(From, File.Path);
  // It cannot be written while it runs, but it can be replaced.
  if (Failure == std::errc::text_file_busy && !sys::fs::remove(File.Path))
    Failure = sys::fs::copy_file(From, File.Path);
  std::ignore = sys::fs::setPermissions(File.Path, *Mode);
  timespec Modified{time_t(File.Seconds), long(File.Nanoseconds)};
  utimensat(AT_FDCWD, File.Path.c_str(), std::array{Modified, Modified}.data(),
            0);
  return Failure ? createFileError(File.Path, Failure) : Error::success();
}

static std::string originalsIn(StringRef Work) {
  return (Work + "/originals").str();
}

Error substitute(StringRef Work, StringRef Path, StringRef Replacement) {
  struct stat Status{};
  Substituted File{Path.str(), 0, 0, ""};
  if (stat(File.Path.c_str(), &Status) != 0)
    return createFileError(Path, errnoAsErrorCode());
  File.Seconds = Status.st_mtim.tv_sec;
  File.Nanoseconds = Status.st_mtim.tv_nsec;
  std::string Copy =
      formatv("{0}/{1}-{2}", originalsIn(Work), Status.st_dev, Status.st_ino);
  // It is a hard link to one that is done already.
  if (sys::fs::exists(Copy + ".json"))
    return Error::success();
  std::ignore = sys::fs::create_directories(originalsIn(Work));
  if (std::error_code Failure = sys::fs::copy_file(Path, Copy))
    return createFileError(Copy, Failure);
  auto Note = [&] {
    return writeFile(Copy + ".json", formatv("{0}", Archive::save(File)).str());
  };
  if (Error Failure = Note())
    return Failure;
  if (Error Failure = overwrite(File, Replacement))
    return Failure;
  File.Hash = hashOfFile(Replacement);
  return Note();
}

void restoreSubstituted(StringRef Work) {
  for (StringRef Note :
       expectedToOptional(listFolder(originalsIn(Work))).value_or(Words())) {
    StringRef Copy = Note;
    if (!Copy.consume_back(".json"))
      continue;
    auto Text = MemoryBuffer::getFile(Note);
    auto File =
        Text ? receive<Substituted>((*Text)->getBuffer()) : std::nullopt;
    // One that a later build has made anew stays.
    if (File && (File->Hash.empty() || File->Hash == hashOfFile(File->Path)) &&
        errorToBool(overwrite(*File, Copy)))
      continue;
    std::ignore = sys::fs::remove(Note);
    std::ignore = sys::fs::remove(Copy);
  }
}

} // namespace irwhy::bisection
