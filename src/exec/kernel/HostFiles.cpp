#include "exec/kernel/HostFiles.h"
#include "support/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <climits>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy::exec {

HostFiles::HostFiles() : Journal(memfd_create("irwhy-files", MFD_CLOEXEC)) {}

HostFiles::~HostFiles() { close(Journal); }

/// Empty if \p Path is no link.
static std::string targetOfLink(const Twine &Path) {
  std::string Target(PATH_MAX, '\0');
  Target.resize(std::max<ssize_t>(
      readlink(Path.str().c_str(), Target.data(), Target.size()), 0));
  return Target;
}

void HostFiles::giveLinksIn(StringRef Path) {
  for (StringRef Rest = Path; Rest.size() > 1;
       Rest = sys::path::parent_path(Rest)) {
    SmallString<128> Folder, Target(targetOfLink(Rest));
    if (Target.empty() ||
        sys::fs::real_path(sys::path::parent_path(Rest), Folder))
      continue;
    sys::path::make_absolute(Folder, Target);
    sys::path::append(Folder, sys::path::filename(Rest));
    if (Given.insert(Folder).second)
      giveLinksIn(Target);
  }
}

void HostFiles::giveWithLinks(StringRef Path) {
  SmallString<128> Whole(Path), Real;
  if (Path.empty() || sys::fs::make_absolute(Whole))
    return;
  giveLinksIn(Whole);
  if (!sys::fs::real_path(Whole, Real))
    Given.insert(Real);
}

void HostFiles::give(StringRef Path) {
  Named.push_back(absolutePath(Path));
  giveWithLinks(Path);
}

void HostFiles::giveNamedIn(StringRef Argument) {
  // A lone slash is more often a division or a separator than all files.
  for (StringRef Path : {Argument, Argument.split('=').second})
    giveWithLinks(Path.trim('/').empty() ? "" : Path);
}

bool HostFiles::isGiven(StringRef Path) const {
  while (!Path.empty() && !Given.contains(Path))
    Path = sys::path::parent_path(Path);
  return !Path.empty();
}

bool HostFiles::leadsToGiven(StringRef Path) const {
  return any_of(Given.keys(), [&](StringRef Each) {
    return Each.consume_front(Path) && Each.starts_with('/');
  });
}

//--- The journal. Each record is two sizes, a question and its answer.

using RecordSizes = std::array<uint64_t, 2>;

/// Stops before a record whose writer was killed in the middle of it.
void HostFiles::readJournal() {
  for (RecordSizes Sizes; pread(Journal, Sizes.data(), sizeof(Sizes),
                                off_t(JournalRead)) == sizeof(Sizes);) {
    std::string Record(Sizes[0] + Sizes[1], '\0');
    if (pread(Journal, Record.data(), Record.size(),
              off_t(JournalRead + sizeof(Sizes))) != std::ssize(Record))
      break;
    JournalRead += sizeof(Sizes) + Record.size();
    Answers.try_emplace(Record.substr(0, Sizes[0]), Record, Sizes[0]);
  }
}

StringRef HostFiles::answer(const Twine &Question,
                            function_ref<std::string()> AskHost) {
  std::string Key = Question.str();
  if (auto Known = Answers.find(Key); Known != Answers.end())
    return Known->second;

  std::ignore = sys::fs::lockFile(Journal);
  scope_exit Unlock([&] { std::ignore = sys::fs::unlockFile(Journal); });
  readJournal();
  auto [Known, IsNew] = Answers.try_emplace(Key);
  if (!IsNew)
    return Known->second;
  Known->second = AskHost();
  RecordSizes Sizes = {Key.size(), Known->second.size()};
  std::string Record(reinterpret_cast<const char *>(&Sizes), sizeof(Sizes));
  Record.append(Key).append(Known->second);
  if (ftruncate(Journal, off_t(JournalRead)) == 0 &&
      pwrite(Journal, Record.data(), Record.size(), off_t(JournalRead)) ==
          std::ssize(Record))
    JournalRead += Record.size();
  return Known->second;
}

//--- The questions.

HostFiles::Status HostFiles::status(StringRef Path) {
  StringRef Answer = answer("status " + Path, [&] {
    Status Found;
    if (struct stat Host; lstat(Path.str().c_str(), &Host) == 0)
      Found = {Host.st_mode, uint64_t(Host.st_size), Host.st_mtim};
    // What cannot be looked at must not be said to be missing.
    else if (errno != ENOENT)
      Found.Mode = S_IFREG;
    return std::string(reinterpret_cast<const char *>(&Found), sizeof(Found));
  });
  Status Found;
  std::memcpy(&Found, Answer.data(), sizeof(Found));
  if (isGiven(Path) || !Found.Mode)
    return Found;
  return {(Found.Mode & S_IFMT) | 0755};
}

static std::optional<std::string> readFromHost(StringRef Path, uint32_t Mode) {
  if (S_ISLNK(Mode))
    return targetOfLink(Path);
  if (S_ISREG(Mode)) {
    // As a stream, since the files of /proc claim to be empty.
    auto Read = MemoryBuffer::getFileAsStream(Path);
    return Read ? std::optional((*Read)->getBuffer().str()) : std::nullopt;
  }
  std::string Names;
  std::error_code Failure;
  for (sys::fs::directory_iterator Each(Path, Failure, false), End;
       !Failure && Each != End; Each.increment(Failure))
    Names += sys::path::filename(Each->path()).str() + '\0';
  return Failure ? std::nullopt : std::optional(Names);
}

std::optional<StringRef> HostFiles::contents(StringRef Path) {
  WasRead = true;
  if (!isGiven(Path))
    return std::nullopt;
  uint32_t Mode = status(Path).Mode;
  // One more byte tells an empty file from a failure.
  StringRef Answer = answer("contents " + Path, [&] {
    std::optional<std::string> Read = readFromHost(Path, Mode);
    return Read ? std::move(*Read) + '.' : "";
  });
  return Answer.empty() ? std::nullopt : std::optional(Answer.drop_back());
}

std::vector<std::string>
HostFiles::namedBesides(ArrayRef<std::string> Arguments) const {
  std::vector<std::string> Paths = Named;
  if (SmallString<128> Own; !Arguments.empty() &&
                            !sys::fs::real_path(Arguments.front(), Own) &&
                            Answers.contains(("status " + Own).str()))
    Paths.emplace_back(Own);
  return Paths;
}

} // namespace irwhy::exec
