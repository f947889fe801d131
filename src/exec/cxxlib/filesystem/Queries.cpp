// The functions of <filesystem> that change nothing.

#include "exec/cxxlib/filesystem/Errors.h"
#include <climits>
#include <cstdlib>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

using irwhy::check;

namespace std::filesystem {

static constexpr uintmax_t Unknown = -1;

static file_type typeOf(mode_t Mode) {
  return S_ISREG(Mode)    ? file_type::regular
         : S_ISDIR(Mode)  ? file_type::directory
         : S_ISLNK(Mode)  ? file_type::symlink
         : S_ISCHR(Mode)  ? file_type::character
         : S_ISBLK(Mode)  ? file_type::block
         : S_ISFIFO(Mode) ? file_type::fifo
         : S_ISSOCK(Mode) ? file_type::socket
                          : file_type::unknown;
}

static file_status statusBy(int (*Stat)(const char *, struct stat *),
                            const path &Path, error_code &Error) {
  if (struct stat Found; check(Stat(Path.c_str(), &Found) == 0, Error))
    return file_status(typeOf(Found.st_mode),
                       perms(Found.st_mode) & perms::mask);
  return file_status(errno == ENOENT || errno == ENOTDIR ? file_type::not_found
                                                         : file_type::none);
}

/// That a file is missing is an answer, and no failure.
static file_status forgiveMissing(file_status Status, error_code &Error) {
  if (status_known(Status))
    Error.clear();
  return Status;
}

file_status status(const path &Path, error_code &Error) noexcept {
  return statusBy(stat, Path, Error);
}
file_status status(const path &Path) {
  return OR_THROW(forgiveMissing(status(Path, Error), Error), "status", Path);
}

file_status symlink_status(const path &Path, error_code &Error) noexcept {
  return statusBy(lstat, Path, Error);
}
file_status symlink_status(const path &Path) {
  return OR_THROW(forgiveMissing(symlink_status(Path, Error), Error),
                  "symlink_status", Path);
}

uintmax_t file_size(const path &Path, error_code &Error) noexcept {
  struct stat Found;
  if (check(stat(Path.c_str(), &Found) == 0, Error) && !S_ISREG(Found.st_mode))
    Error = make_error_code(S_ISDIR(Found.st_mode) ? errc::is_a_directory
                                                   : errc::not_supported);
  return Error ? Unknown : Found.st_size;
}
uintmax_t file_size(const path &Path) {
  return OR_THROW(file_size(Path, Error), "cannot get file size", Path);
}

uintmax_t hard_link_count(const path &Path, error_code &Error) noexcept {
  struct stat Found;
  return check(stat(Path.c_str(), &Found) == 0, Error) ? Found.st_nlink
                                                       : Unknown;
}
uintmax_t hard_link_count(const path &Path) {
  return OR_THROW(hard_link_count(Path, Error), "cannot get link count", Path);
}

file_time_type last_write_time(const path &Path, error_code &Error) noexcept {
  struct stat Found;
  if (!check(stat(Path.c_str(), &Found) == 0, Error))
    return file_time_type::min();
  return chrono::file_clock::from_sys(
      chrono::sys_seconds(chrono::seconds(Found.st_mtim.tv_sec)) +
      chrono::nanoseconds(Found.st_mtim.tv_nsec));
}
file_time_type last_write_time(const path &Path) {
  return OR_THROW(last_write_time(Path, Error), "cannot get file time", Path);
}

bool equivalent(const path &A, const path &B, error_code &Error) noexcept {
  struct stat First, Second;
  bool HasFirst = stat(A.c_str(), &First) == 0,
       HasSecond = stat(B.c_str(), &Second) == 0;
  check(HasFirst || HasSecond, Error);
  return HasFirst && HasSecond && First.st_dev == Second.st_dev &&
         First.st_ino == Second.st_ino;
}
bool equivalent(const path &A, const path &B) {
  return OR_THROW(equivalent(A, B, Error), "cannot check file equivalence", A,
                  B);
}

bool is_empty(const path &Path, error_code &Error) {
  bool IsEmpty = is_directory(Path, Error)
                     ? directory_iterator(Path, Error) == directory_iterator()
                     : file_size(Path, Error) == 0;
  return IsEmpty && !Error;
}
bool is_empty(const path &Path) {
  return OR_THROW(filesystem::is_empty(Path, Error),
                  "cannot check if file is empty", Path);
}

space_info space(const path &Path, error_code &Error) noexcept {
  struct statvfs Disk;
  if (!check(statvfs(Path.c_str(), &Disk) == 0, Error))
    return {Unknown, Unknown, Unknown};
  return {Disk.f_blocks * Disk.f_frsize, Disk.f_bfree * Disk.f_frsize,
          Disk.f_bavail * Disk.f_frsize};
}
space_info space(const path &Path) {
  return OR_THROW(space(Path, Error), "cannot get free space", Path);
}

path read_symlink(const path &Path, error_code &Error) {
  char Target[PATH_MAX];
  ssize_t Length = readlink(Path.c_str(), Target, sizeof(Target));
  return check(Length >= 0, Error) ? string_view(Target, Length) : "";
}
path read_symlink(const path &Path) {
  return OR_THROW(read_symlink(Path, Error), "read_symlink", Path);
}

path current_path(error_code &Error) {
  char Folder[PATH_MAX];
  return check(getcwd(Folder, sizeof(Folder)), Error) ? Folder : "";
}
path current_path() {
  return OR_THROW(current_path(Error), "cannot get current path");
}

path temp_directory_path(error_code &Error) {
  const char *Folder = nullptr;
  for (const char *Variable : {"TMPDIR", "TMP", "TEMP", "TEMPDIR"})
    Folder = Folder ? Folder : getenv(Variable);
  Folder = Folder ? Folder : "/tmp";
  if (!is_directory(Folder, Error) && !Error)
    Error = make_error_code(errc::not_a_directory);
  return Error ? "" : Folder;
}
path temp_directory_path() {
  return OR_THROW(temp_directory_path(Error), "temp_directory_path");
}

path absolute(const path &Path, error_code &Error) {
  Error = Path.empty() ? make_error_code(errc::invalid_argument) : error_code();
  return Error || Path.is_absolute() ? Path : current_path(Error) / Path;
}
path absolute(const path &Path) {
  return OR_THROW(absolute(Path, Error), "cannot make absolute path", Path);
}

path canonical(const path &Path, error_code &Error) {
  char Real[PATH_MAX];
  return check(realpath(Path.c_str(), Real), Error) ? Real : "";
}
path canonical(const path &Path) {
  return OR_THROW(canonical(Path, Error), "cannot make canonical path", Path);
}

path weakly_canonical(const path &Path, error_code &Error) {
  Error.clear();
  path Known;
  auto Next = Path.begin();
  for (; Next != Path.end() && exists(Known / *Next, Error); ++Next)
    Known /= *Next;
  if (!Error && !Known.empty())
    Known = canonical(Known, Error);
  for (; Next != Path.end(); ++Next)
    Known /= *Next;
  return Error ? path() : Known.lexically_normal();
}
path weakly_canonical(const path &Path) {
  return OR_THROW(weakly_canonical(Path, Error), "cannot make canonical path",
                  Path);
}

#define DEFINE_RELATIVE(Name)                                                  \
  path Name(const path &Path, const path &Base) {                              \
    return weakly_canonical(Path).lexically_##Name(weakly_canonical(Base));    \
  }                                                                            \
  path Name(const path &Path, const path &Base, error_code &Error) {           \
    path To = weakly_canonical(Path, Error);                                   \
    path From = Error ? path() : weakly_canonical(Base, Error);                \
    return Error ? path() : To.lexically_##Name(From);                         \
  }

DEFINE_RELATIVE(relative)
DEFINE_RELATIVE(proximate)

} // namespace std::filesystem
