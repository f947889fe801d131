// The iterators over a folder. One that has ended, or failed, holds nothing.

#include "exec/cxxlib/filesystem/Errors.h"
#include <dirent.h>
#include <utility>
#include <vector>

using irwhy::check;

namespace std::filesystem {

static bool has(directory_options Given, directory_options Option) {
  return (Given & Option) == Option;
}

struct __cxx11::_Dir {
  unique_ptr<DIR, int (*)(DIR *)> Stream;
  path Folder;
  directory_entry Entry;

  /// Has no stream if it may skip the folder.
  _Dir(const path &Folder, directory_options Options, error_code &Error)
      : Stream(opendir(Folder.c_str()), closedir), Folder(Folder) {
    check(Stream || (errno == EACCES &&
                     has(Options, directory_options::skip_permission_denied)),
          Error);
  }

  /// Returns whether there is another entry.
  bool advance() {
    while (const dirent *Next = Stream ? readdir(Stream.get()) : nullptr) {
      string_view Name = Next->d_name;
      if (Name == "." || Name == "..")
        continue;
      Entry = directory_entry(Folder / Name,
                              Next->d_type == DT_REG   ? file_type::regular
                              : Next->d_type == DT_DIR ? file_type::directory
                              : Next->d_type == DT_LNK ? file_type::symlink
                                                       : file_type::none);
      return true;
    }
    return false;
  }
};

directory_iterator::directory_iterator(const path &Folder,
                                       directory_options Options,
                                       error_code *Given) {
  _M_dir = Given ? __make_shared<_Dir>(Folder, Options, *Given)
                 : OR_THROW(__make_shared<_Dir>(Folder, Options, Error),
                            "directory iterator cannot open directory", Folder);
  ++*this;
}

const directory_entry &directory_iterator::operator*() const noexcept {
  return _M_dir->Entry;
}

directory_iterator &directory_iterator::increment(error_code &Error) {
  Error = _M_dir ? error_code() : make_error_code(errc::invalid_argument);
  if (_M_dir && !_M_dir->advance())
    _M_dir.reset();
  return *this;
}

directory_iterator &directory_iterator::operator++() {
  OR_THROW(void(increment(Error)),
           "cannot advance non-dereferenceable directory iterator");
  return *this;
}

using Recursive = recursive_directory_iterator;

struct Recursive::_Dir_stack : vector<_Dir> {
  directory_options Options;
  bool EntersNext = true;
};

/// Goes to the next entry of the innermost folder that has one.
static void advance(__shared_ptr<Recursive::_Dir_stack> &Open) {
  while (!Open->empty() && !Open->back().advance())
    Open->pop_back();
  if (Open->empty())
    Open.reset();
}

Recursive::recursive_directory_iterator(const path &Folder,
                                        directory_options Options,
                                        error_code *Given)
    : _M_dirs(__make_shared<_Dir_stack>()) {
  _M_dirs->Options = Options;
  _M_dirs->push_back(
      Given ? _Dir(Folder, Options, *Given)
            : OR_THROW(_Dir(Folder, Options, Error),
                       "recursive directory iterator cannot open directory",
                       Folder));
  advance(_M_dirs);
}

Recursive::~recursive_directory_iterator() = default;
Recursive &Recursive::operator=(const Recursive &) noexcept = default;
Recursive &Recursive::operator=(Recursive &&) noexcept = default;

directory_options Recursive::options() const noexcept {
  return _M_dirs->Options;
}
int Recursive::depth() const noexcept { return int(_M_dirs->size()) - 1; }
bool Recursive::recursion_pending() const noexcept {
  return _M_dirs->EntersNext;
}
void Recursive::disable_recursion_pending() noexcept {
  _M_dirs->EntersNext = false;
}
const directory_entry &Recursive::operator*() const noexcept {
  return _M_dirs->back().Entry;
}

Recursive &Recursive::increment(error_code &Error) {
  Error = _M_dirs ? error_code() : make_error_code(errc::invalid_argument);
  if (Error)
    return *this;
  if (error_code Ignored;
      exchange(_M_dirs->EntersNext, true) &&
      (has(options(), directory_options::follow_directory_symlink) ||
       !(*this)->is_symlink(Ignored)) &&
      (*this)->is_directory(Ignored))
    _M_dirs->push_back(_Dir((*this)->path(), options(), Error));
  if (Error)
    _M_dirs.reset();
  else
    advance(_M_dirs);
  return *this;
}

Recursive &Recursive::operator++() {
  OR_THROW(void(increment(Error)),
           "cannot increment recursive directory iterator");
  return *this;
}

void Recursive::pop(error_code &Error) {
  Error = _M_dirs ? error_code() : make_error_code(errc::invalid_argument);
  if (Error)
    return;
  _M_dirs->pop_back();
  advance(_M_dirs);
}

void Recursive::pop() {
  OR_THROW(pop(Error), "recursive directory iterator cannot pop");
}

} // namespace std::filesystem

template class std::__shared_ptr<std::filesystem::_Dir>;
template class std::__shared_ptr<std::filesystem::Recursive::_Dir_stack>;
