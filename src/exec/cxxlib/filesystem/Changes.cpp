// The functions of <filesystem> that make, copy, change and remove files.

#include "exec/cxxlib/filesystem/Errors.h"
#include <cstdio>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

using irwhy::check;

namespace std::filesystem {

template <typename Options> static bool has(Options Given, Options Any) {
  return (Given & Any) != Options();
}

static bool fail(errc Code, error_code &Error) {
  Error = make_error_code(Code);
  return false;
}

static bool makeFolder(const path &Path, perms Mode, error_code &Error) {
  if (check(mkdir(Path.c_str(), mode_t(Mode)) == 0, Error))
    return true;
  if (error_code Ignored; errno == EEXIST && is_directory(Path, Ignored))
    Error.clear();
  return false;
}

bool create_directory(const path &Path, error_code &Error) noexcept {
  return makeFolder(Path, perms::all, Error);
}
bool create_directory(const path &Path) {
  return OR_THROW(create_directory(Path, Error), "cannot create directory",
                  Path);
}

bool create_directory(const path &Path, const path &Like,
                      error_code &Error) noexcept {
  perms Mode = status(Like, Error).permissions();
  return !Error && makeFolder(Path, Mode, Error);
}
bool create_directory(const path &Path, const path &Like) {
  return OR_THROW(create_directory(Path, Like, Error),
                  "cannot create directory", Path);
}

bool create_directories(const path &Path, error_code &Error) {
  if (Path.empty())
    return fail(errc::invalid_argument, Error);
  bool HasMade = false;
  path Folder;
  for (const path &Name : Path) {
    file_status Found = status(Folder /= Name, Error);
    if (Found.type() == file_type::not_found)
      HasMade |= create_directory(Folder, Error);
    else if (exists(Found) && !is_directory(Found))
      fail(errc::not_a_directory, Error);
    if (Error)
      return false;
  }
  return HasMade;
}
bool create_directories(const path &Path) {
  return OR_THROW(create_directories(Path, Error), "cannot create directories",
                  Path);
}

#define DEFINE_BY_CALL(Name, Call, What)                                       \
  void Name(const path &From, const path &To, error_code &Error) noexcept {    \
    check(::Call(From.c_str(), To.c_str()) == 0, Error);                       \
  }                                                                            \
  void Name(const path &From, const path &To) {                                \
    OR_THROW(Name(From, To, Error), What, From, To);                           \
  }

DEFINE_BY_CALL(create_hard_link, link, "cannot create hard link")
DEFINE_BY_CALL(create_symlink, symlink, "cannot create symlink")
DEFINE_BY_CALL(create_directory_symlink, symlink,
               "cannot create directory symlink")
DEFINE_BY_CALL(rename, rename, "cannot rename")

void current_path(const path &Path, error_code &Error) noexcept {
  check(chdir(Path.c_str()) == 0, Error);
}
void current_path(const path &Path) {
  OR_THROW(current_path(Path, Error), "cannot set current path");
}

void resize_file(const path &Path, uintmax_t Size, error_code &Error) noexcept {
  check(truncate(Path.c_str(), off_t(Size)) == 0, Error);
}
void resize_file(const path &Path, uintmax_t Size) {
  OR_THROW(resize_file(Path, Size, Error), "cannot resize file", Path);
}

void last_write_time(const path &Path, file_time_type Time,
                     error_code &Error) noexcept {
  auto Since = chrono::file_clock::to_sys(Time).time_since_epoch();
  auto Seconds = chrono::floor<chrono::seconds>(Since);
  timespec Times[] = {{0, UTIME_OMIT},
                      {Seconds.count(), (Since - Seconds).count()}};
  check(utimensat(AT_FDCWD, Path.c_str(), Times, 0) == 0, Error);
}
void last_write_time(const path &Path, file_time_type Time) {
  OR_THROW(last_write_time(Path, Time, Error), "cannot set file time", Path);
}

void permissions(const path &Path, perms Mode, perm_options How,
                 error_code &Error) noexcept {
  using enum perm_options;
  if (has(How, replace) + has(How, add) + has(How, remove) != 1)
    return void(fail(errc::invalid_argument, Error));
  file_status Old =
      has(How, nofollow) ? symlink_status(Path, Error) : status(Path, Error);
  if (is_symlink(Old))
    fail(errc::not_supported, Error);
  if (has(How, add))
    Mode |= Old.permissions();
  if (has(How, remove))
    Mode = Old.permissions() & ~Mode;
  if (!Error)
    check(chmod(Path.c_str(), mode_t(Mode & perms::mask)) == 0, Error);
}
void permissions(const path &Path, perms Mode, perm_options How) {
  OR_THROW(permissions(Path, Mode, How, Error), "cannot set permissions", Path);
}

bool remove(const path &Path, error_code &Error) noexcept {
  bool IsRemoved = ::remove(Path.c_str()) == 0;
  check(IsRemoved || errno == ENOENT, Error);
  return IsRemoved;
}
bool remove(const path &Path) {
  return OR_THROW(remove(Path, Error), "cannot remove", Path);
}

/// Read first, since the caller changes the folder.
static vector<path> entriesOf(const path &Folder, error_code &Error) {
  return {directory_iterator(Folder, Error), {}};
}

uintmax_t remove_all(const path &Path, error_code &Error) {
  uintmax_t Count = 0;
  if (is_directory(symlink_status(Path, Error)))
    for (const path &Each : entriesOf(Path, Error))
      if (Count += remove_all(Each, Error); Error)
        return -1;
  Count += remove(Path, Error);
  return Error ? -1 : Count;
}
uintmax_t remove_all(const path &Path) {
  return OR_THROW(remove_all(Path, Error), "cannot remove all", Path);
}

static bool copyBytes(const path &From, const path &To) {
  using File = unique_ptr<FILE, int (*)(FILE *)>;
  File In(fopen(From.c_str(), "r"), fclose);
  File Out(In ? fopen(To.c_str(), "w") : nullptr, fclose);
  if (!Out)
    return false;
  char Bytes[BUFSIZ];
  while (size_t Count = fread(Bytes, 1, sizeof(Bytes), In.get()))
    if (fwrite(Bytes, 1, Count, Out.get()) != Count)
      return false;
  return true;
}

bool copy_file(const path &From, const path &To, copy_options How,
               error_code &Error) {
  using enum copy_options;
  file_status Target = status(To, Error), Source = status(From, Error);
  if (Error)
    return false;
  if (!is_regular_file(Source) || (exists(Target) && !is_regular_file(Target)))
    return fail(errc::invalid_argument, Error);
  if (exists(Target)) {
    if (equivalent(From, To) ||
        !has(How, skip_existing | update_existing | overwrite_existing))
      return fail(errc::file_exists, Error);
    if (has(How, skip_existing) ||
        (has(How, update_existing) &&
         last_write_time(From) <= last_write_time(To)))
      return false;
  }
  if (check(copyBytes(From, To), Error))
    permissions(To, Source.permissions(), Error);
  return !Error;
}
bool copy_file(const path &From, const path &To, copy_options How) {
  return OR_THROW(copy_file(From, To, How, Error), "cannot copy file", From,
                  To);
}

void copy_symlink(const path &From, const path &To,
                  error_code &Error) noexcept {
  if (path Target = read_symlink(From, Error); !Error)
    create_symlink(Target, To, Error);
}
void copy_symlink(const path &From, const path &To) {
  OR_THROW(copy_symlink(From, To, Error), "cannot copy symlink", From, To);
}

/// With no options, the files of the first folder are copied too.
static void copyAny(const path &From, const path &To, copy_options How,
                    bool IsFirst, error_code &Error) {
  using enum copy_options;
  file_status Target = has(How, create_symlinks | skip_symlinks)
                           ? symlink_status(To, Error)
                           : status(To, Error);
  file_status Source = has(How, create_symlinks | skip_symlinks | copy_symlinks)
                           ? symlink_status(From, Error)
                           : status(From, Error);
  if (Error || (is_symlink(Source) && has(How, skip_symlinks)))
    return;
  if (error_code Ignored; exists(Target) && equivalent(From, To, Ignored)) {
    fail(errc::file_exists, Error);
  } else if (is_other(Source) || is_other(Target)) {
    fail(errc::invalid_argument, Error);
  } else if (is_symlink(Source)) {
    if (exists(Target) || !has(How, copy_symlinks))
      fail(errc::invalid_argument, Error);
    else
      copy_symlink(From, To, Error);
  } else if (is_regular_file(Source)) {
    if (has(How, directories_only))
      return;
    if (has(How, create_symlinks))
      create_symlink(From, To, Error);
    else if (has(How, create_hard_links))
      create_hard_link(From, To, Error);
    else
      copy_file(From, is_directory(Target) ? To / From.filename() : To, How,
                Error);
  } else if (is_regular_file(Target) || has(How, create_symlinks)) {
    fail(errc::is_a_directory, Error);
  } else if (has(How, recursive) || (IsFirst && How == none)) {
    if (create_directory(To, From, Error); !Error)
      for (const path &Each : entriesOf(From, Error))
        if (copyAny(Each, To / Each.filename(), How, false, Error); Error)
          return;
  }
}

void copy(const path &From, const path &To, copy_options How,
          error_code &Error) {
  copyAny(From, To, How, /*IsFirst=*/true, Error);
}
void copy(const path &From, const path &To, copy_options How) {
  OR_THROW(filesystem::copy(From, To, How, Error), "cannot copy", From, To);
}

} // namespace std::filesystem
