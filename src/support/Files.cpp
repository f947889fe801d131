#include "support/Files.h"
#include "support/Log.h"
#include "support/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy {

Error writeFile(StringRef Path, StringRef Contents) {
  auto Refuse = [Name = Path](const Twine &Why) {
    return createStringError("cannot write " + Name + ": " + Why);
  };
  verbose::Question Step("write " + Path);
  // A link stays one.
  SmallString<128> Target;
  if (!sys::fs::real_path(Path, Target))
    Path = Target;
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return Refuse("it is not a regular file");
  if (StringRef Folder = sys::path::parent_path(Path); !Folder.empty())
    if (std::error_code Failure = sys::fs::create_directories(Folder))
      return Refuse(Failure.message());
  // writeToOutput() would put the file in place even if the disk is full.
  Expected<sys::fs::TempFile> Temporary =
      sys::fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Temporary)
    return Refuse(toString(Temporary.takeError()));
  raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  OS << Contents;
  std::error_code Unwritten = OS.error();
  OS.clear_error();
  if (Error Failure = Unwritten ? joinErrors(errorCodeToError(Unwritten),
                                             Temporary->discard())
                                : Temporary->keep(Path))
    return Refuse(toString(std::move(Failure)));
  return Error::success();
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
