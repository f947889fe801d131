// std::filesystem::path, and the exception that names one.
//
// A path is its text, with a list of its components that the header iterates
// over. Every change is made to the text, which is then split again. A path of
// one component has no list, and keeps its type in the bits of the pointer.

#include <algorithm>
#include <filesystem>
#include <vector>

namespace std::filesystem {

struct path::_List::_Impl : vector<_Cmpt> {};

static bool isList(const path::_List::_Impl *Pointer) {
  return Pointer && (reinterpret_cast<uintptr_t>(Pointer) & 3) == 0;
}

void path::_List::_Impl_deleter::operator()(_Impl *List) const noexcept {
  if (isList(List))
    delete List;
}

void path::_List::type(_Type Type) noexcept {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the header reads it from there.
  _M_impl.reset(reinterpret_cast<_Impl *>(Type));
}

path::_List::_List() { type(_Type::_Filename); }
path::_List::_List(const _List &Other)
    : _M_impl(isList(Other._M_impl.get()) ? new _Impl(*Other._M_impl)
                                          : Other._M_impl.get()) {}

auto path::_List::begin() const noexcept -> const_iterator {
  return _M_impl->data();
}
auto path::_List::end() const noexcept -> const_iterator {
  return _M_impl->data() + _M_impl->size();
}

#if _GLIBCXX_RELEASE >= 14
path::path(string_view Text, _Type Type) : _M_pathname(Text) {
  _M_cmpts.type(Type);
}
path::_Cmpt::_Cmpt(string_view Text, _Type Type, size_t Start)
    : path(Text, Type), _M_pos(Start) {}
#endif

void path::_M_split_cmpts() {
  string_view Text = _M_pathname;
  if (!Text.empty() && Text.find_first_not_of('/') == Text.npos)
    return _M_cmpts.type(_Type::_Root_dir);
  if (Text.find('/') == Text.npos)
    return _M_cmpts.type(_Type::_Filename);

  _M_cmpts._M_impl.reset(new _List::_Impl);
  vector<_Cmpt> &Parts = *_M_cmpts._M_impl;
  if (Text.front() == '/')
    Parts.emplace_back("/", _Type::_Root_dir, 0);
  // A slash at the end is followed by an empty name.
  for (size_t End = 0; End != Text.size();) {
    size_t Start = min(Text.find_first_not_of('/', End), Text.size());
    End = min(Text.find('/', Start), Text.size());
    Parts.emplace_back(Text.substr(Start, End - Start), _Type::_Filename,
                       Start);
  }
}

path &path::operator=(const path &Other) { return *this = path(Other); }

path &path::operator+=(const path &Tail) {
  _M_concat(Tail.native());
  return *this;
}

path &path::operator/=(const path &Tail) {
  _M_append(Tail.native());
  return *this;
}

// The argument may be a part of this path, and so is read first.
void path::_M_concat(string_view Tail) {
  *this = _M_pathname + string_type(Tail);
}

void path::_M_append(string_view Tail) {
  string_type Text = Tail.starts_with('/') ? ""
                     : has_filename()      ? _M_pathname + '/'
                                           : _M_pathname;
  *this = std::move(Text.append(Tail));
}

path &path::remove_filename() {
  // Without a slash, npos becomes zero.
  return *this = _M_pathname.substr(0, _M_pathname.rfind('/') + 1);
}

path &path::replace_filename(const path &Name) {
  return *this = path(*this).remove_filename() / Name;
}

path &path::replace_extension(const path &New) {
  size_t Kept = _M_pathname.size() - extension().native().size();
  bool NeedsDot = !New.empty() && !New.native().starts_with('.');
  return *this =
             _M_pathname.substr(0, Kept) + (NeedsDot ? "." : "") + New.native();
}

pair<const string *, size_t> path::_M_find_extension() const noexcept {
  if (!has_filename())
    return {};
  const string_type &Name = (--end())->native();
  size_t Dot = Name.rfind('.');
  return {&Name, Dot == 0 || Name == ".." ? Name.npos : Dot};
}

// POSIX has no root names.
bool path::has_root_name() const noexcept { return false; }
bool path::has_root_path() const noexcept { return has_root_directory(); }
bool path::has_root_directory() const noexcept {
  return _M_pathname.starts_with('/');
}
bool path::has_relative_path() const noexcept {
  return !empty() && _M_type() != _Type::_Root_dir;
}
bool path::has_parent_path() const noexcept {
  return _M_type() != _Type::_Filename;
}
bool path::has_filename() const noexcept {
  return !empty() && !_M_pathname.ends_with('/');
}

path path::root_name() const { return {}; }
path path::root_path() const { return root_directory(); }
path path::root_directory() const { return has_root_directory() ? "/" : ""; }

path path::relative_path() const {
  return has_relative_path()
             ? _M_pathname.substr(_M_pathname.find_first_not_of('/'))
             : "";
}

path path::parent_path() const {
  if (_M_type() != _Type::_Multi)
    return has_relative_path() ? path() : *this;
  const _Cmpt &Parent = _M_cmpts.end()[-2];
  return _M_pathname.substr(0, Parent._M_pos + Parent.native().size());
}

/// The components after the root.
static vector<string_view> namesOf(const path &Path) {
  vector<string_view> Names;
  for (const path &Each : Path)
    if (!Each.has_root_directory())
      Names.emplace_back(Each.native());
  return Names;
}

int path::compare(string_view Other) const noexcept {
  return compare(path(Other));
}

int path::compare(const path &Other) const noexcept {
  if (has_root_directory() != Other.has_root_directory())
    return has_root_directory() ? 1 : -1;
  auto Order = namesOf(*this) <=> namesOf(Other);
  return Order < 0 ? -1 : Order > 0;
}

size_t __cxx11::hash_value(const path &Path) noexcept {
  size_t Hash = 0;
  for (const path &Each : Path)
    Hash ^=
        hash<string>()(Each.native()) + 0x9E3779B9 + (Hash << 6) + (Hash >> 2);
  return Hash;
}

path path::lexically_normal() const {
  if (!has_relative_path())
    return *this;
  vector<string_view> Kept;
  bool IsFolder = false;
  for (string_view Name : namesOf(*this)) {
    IsFolder = Name.empty() || Name == "." || Name == "..";
    if (Name == ".." && !Kept.empty() && Kept.back() != "..")
      Kept.pop_back();
    else if (!IsFolder || (Name == ".." && !has_root_directory()))
      Kept.push_back(Name);
  }
  path Normal = root_path();
  for (string_view Name : Kept)
    Normal /= Name;
  if (IsFolder && !Kept.empty() && Kept.back() != "..")
    Normal /= "";
  return Normal.empty() ? "." : Normal;
}

path path::lexically_relative(const path &Base) const {
  if (is_absolute() != Base.is_absolute())
    return {};
  auto [Own, Theirs] = mismatch(begin(), end(), Base.begin(), Base.end());
  int Depth = 0;
  for (; Theirs != Base.end(); ++Theirs)
    Depth += *Theirs == ".." ? -1 : !Theirs->empty() && *Theirs != ".";
  if (Depth < 0)
    return {};
  if (Depth == 0 && (Own == end() || Own->empty()))
    return ".";
  path Relative;
  while (Depth-- != 0)
    Relative /= "..";
  for (; Own != end(); ++Own)
    Relative /= *Own;
  return Relative;
}

path path::lexically_proximate(const path &Base) const {
  path Relative = lexically_relative(Base);
  return Relative.empty() ? *this : Relative;
}

struct filesystem_error::_Impl {
  path First, Second;
  string What;
};

template <typename... Paths>
static auto describe(const system_error &Error, const Paths &...Named) {
  auto Made = __make_shared<filesystem_error::_Impl>(Named...);
  Made->What = "filesystem error: "s + Error.system_error::what();
  ((Made->What += " [" + Named.native() + "]"), ...);
  return Made;
}

filesystem_error::filesystem_error(const string &What, error_code Code)
    : system_error(Code, What), _M_impl(describe(*this)) {}
filesystem_error::filesystem_error(const string &What, const path &First,
                                   error_code Code)
    : system_error(Code, What), _M_impl(describe(*this, First)) {}
filesystem_error::filesystem_error(const string &What, const path &First,
                                   const path &Second, error_code Code)
    : system_error(Code, What), _M_impl(describe(*this, First, Second)) {}
filesystem_error::~filesystem_error() = default;

const path &filesystem_error::path1() const noexcept { return _M_impl->First; }
const path &filesystem_error::path2() const noexcept { return _M_impl->Second; }
const char *filesystem_error::what() const noexcept {
  return _M_impl->What.c_str();
}

} // namespace std::filesystem

template class std::__shared_ptr<
    const std::filesystem::filesystem_error::_Impl>;
