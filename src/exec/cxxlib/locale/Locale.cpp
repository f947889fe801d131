// std::locale: a counted, immutable table of facets, indexed by their ids.
//
// The classic table is not counted, so threads that use only it share nothing
// that is written. A table has one name, or none. That is "C", another that
// libc knows, or "LC_CTYPE=...;LC_NUMERIC=...;..." if the categories differ.

#include "exec/cxxlib/locale/Classic.h"
#include <bits/std_mutex.h>
#include <cstdlib>
#include <cstring>
#include <langinfo.h>
#include <utility>

using std::locale;

namespace {

/// The standard facets are added first, and so have the lowest ids.
constexpr size_t StandardFacets = 32;
const locale::facet *ClassicFacets[StandardFacets],
    *ClassicCaches[StandardFacets];
locale::category Categories[StandardFacets];
irwhy::FacetByName *NamedFacets[StandardFacets];
char ClassicName[] = "C";
char *ClassicNames[] = {ClassicName};

locale::_Impl ClassicTable(1);
const locale ClassicLocale(&ClassicTable);

/// Guards the global locale, and the caches of every table but the classic one.
/// An atomic pointer would lose its provenance, as clang makes it an integer.
std::mutex Lock;
locale::_Impl *Global = &ClassicTable;
bool IsGlobalReplaced;

template <typename Counted> Counted *hold(Counted *Shared) {
  if (Shared && static_cast<const void *>(Shared) != &ClassicTable)
    Shared->_M_add_reference();
  return Shared;
}

template <typename Counted> void release(Counted *Shared) {
  if (Shared && static_cast<const void *>(Shared) != &ClassicTable)
    Shared->_M_remove_reference();
}

void grow(const locale::facet **&Table, size_t Size, size_t NewSize) {
  auto **Larger = new const locale::facet *[NewSize]();
  std::copy(Table, Table + Size, Larger);
  delete[] std::exchange(Table, Larger);
}

char *duplicate(const char *Name) {
  return Name ? strcpy(new char[strlen(Name) + 1], Name) : nullptr;
}

/// What \p Name chooses for one category. An empty name asks the environment.
std::string partOf(std::string Name, const char *Category) {
  if (size_t At = Name.find(std::string(Category) + '='); At != Name.npos) {
    Name.erase(0, Name.find('=', At) + 1);
    return Name.substr(0, Name.find(';'));
  }
  for (const char *Variable : {"LC_ALL", Category, "LANG"})
    if (Name.empty() && getenv(Variable))
      Name = getenv(Variable);
  return Name.empty() || Name == "POSIX" ? ClassicName : Name;
}

/// The name of \p Base, with the categories \p Taken from \p Other.
std::string combineNames(const char *Base, const char *Other,
                         locale::category Taken) {
  static constexpr std::pair<const char *, locale::category> Parts[] = {
      {"LC_CTYPE", locale::ctype},       {"LC_NUMERIC", locale::numeric},
      {"LC_TIME", locale::time},         {"LC_COLLATE", locale::collate},
      {"LC_MONETARY", locale::monetary}, {"LC_MESSAGES", locale::messages},
      {"LC_PAPER", locale::none},        {"LC_NAME", locale::none},
      {"LC_ADDRESS", locale::none},      {"LC_TELEPHONE", locale::none},
      {"LC_MEASUREMENT", locale::none},  {"LC_IDENTIFICATION", locale::none}};
  std::string Last, All;
  bool AreSame = true;
  for (auto [Category, Bit] : Parts) {
    std::string Part = partOf(Bit & Taken ? Other : Base, Category);
    AreSame &= All.empty() || Part == Last;
    All.append(";").append(Category).append("=").append(Last = Part);
  }
  return AreSame ? Last : All.substr(1);
}

} // namespace

void irwhy::addToClassic(const locale::id &Id, locale::category Category,
                         const locale::facet &Facet, const locale::facet *Cache,
                         FacetByName *ByName) {
  size_t Index = Id._M_id();
  ClassicFacets[Index] = &Facet;
  ClassicCaches[Index] = Cache;
  Categories[Index] = Category;
  NamedFacets[Index] = ByName;
}

const locale::facet *irwhy::findCache(const locale &In, size_t Index) {
  if (In._M_impl == &ClassicTable)
    return ClassicCaches[Index];
  std::lock_guard Locked(Lock);
  return In._M_impl->_M_caches[Index];
}

namespace std {

const locale::category locale::none, locale::ctype, locale::numeric,
    locale::collate, locale::time, locale::monetary, locale::messages,
    locale::all;

size_t locale::id::_M_id() const noexcept {
  static size_t Count;
  size_t Known = __atomic_load_n(&_M_index, __ATOMIC_RELAXED);
  if (Known == 0) {
    size_t Next = __atomic_add_fetch(&Count, 1, __ATOMIC_RELAXED);
    if (__atomic_compare_exchange_n(&_M_index, &Known, Next, /*weak=*/false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      Known = Next;
  }
  return Known - 1;
}

locale::facet::~facet() = default;
const char *locale::facet::_S_get_c_name() noexcept { return ClassicName; }

// A facet holds libc's locale only if its characters are UTF-8, since that is
// all in which the locales differ.
__c_locale locale::facet::_S_get_c_locale() { return nullptr; }
__c_locale locale::facet::_S_clone_c_locale(__c_locale &Held) noexcept {
  return Held ? duplocale(Held) : nullptr;
}
void locale::facet::_S_destroy_c_locale(__c_locale &Held) {
  if (Held)
    freelocale(exchange(Held, nullptr));
}

void locale::facet::_S_create_c_locale(__c_locale &Made, const char *Name,
                                       __c_locale) {
  Made = newlocale(LC_ALL_MASK, Name, nullptr);
  if (!Made)
    __throw_runtime_error("locale::facet::_S_create_c_locale name not valid");
  if (strcmp(nl_langinfo_l(CODESET, Made), "UTF-8") != 0)
    _S_destroy_c_locale(Made);
}

locale::_Impl::_Impl(size_t References) noexcept
    : _M_refcount(int(References)), _M_facets(ClassicFacets),
      _M_facets_size(StandardFacets), _M_caches(ClassicCaches),
      _M_names(ClassicNames) {}

/// A cache may depend on any facet, so the copy starts with none.
locale::_Impl::_Impl(const _Impl &Other, size_t References)
    : _M_refcount(int(References)),
      _M_facets(new const facet *[Other._M_facets_size]),
      _M_facets_size(Other._M_facets_size),
      _M_caches(new const facet *[_M_facets_size]()),
      _M_names(new char *[1]{duplicate(Other._M_names[0])}) {
  for (size_t Index = 0; Index != _M_facets_size; ++Index)
    _M_facets[Index] = hold(Other._M_facets[Index]);
}

locale::_Impl::~_Impl() noexcept {
  for (size_t Index = 0; Index != _M_facets_size; ++Index) {
    release(_M_facets[Index]);
    release(_M_caches[Index]);
  }
  delete[] _M_facets;
  delete[] _M_caches;
  delete[] _M_names[0];
  delete[] _M_names;
}

void locale::_Impl::_M_install_facet(const id *Id, const facet *New) {
  if (!New)
    return;
  size_t Index = Id->_M_id();
  if (Index >= _M_facets_size) {
    grow(_M_facets, _M_facets_size, Index + 1);
    grow(_M_caches, _M_facets_size, Index + 1);
    _M_facets_size = Index + 1;
  }
  release(exchange(_M_facets[Index], hold(New)));
}

void locale::_Impl::_M_replace_facet(const _Impl *From, const id *Id) {
  size_t Index = Id->_M_id();
  if (Index >= From->_M_facets_size || !From->_M_facets[Index])
    __throw_runtime_error("locale::_Impl::_M_replace_facet");
  _M_install_facet(Id, From->_M_facets[Index]);
}

void locale::_Impl::_M_install_cache(const facet *Cache, size_t Index) {
  hold(Cache);
  if (lock_guard Locked(Lock); !_M_caches[Index])
    swap(_M_caches[Index], Cache);
  release(Cache);
}

locale::locale(_Impl *Table) noexcept : _M_impl(Table) {}
locale::locale(const locale &Other) noexcept : _M_impl(hold(Other._M_impl)) {}
locale::~locale() noexcept { release(_M_impl); }

locale::locale() noexcept : _M_impl(&ClassicTable) {
  if (__atomic_load_n(&IsGlobalReplaced, __ATOMIC_RELAXED)) {
    lock_guard Locked(Lock);
    _M_impl = hold(Global);
  }
}

locale::locale(const char *Name) : _M_impl(&ClassicTable) {
  if (!Name)
    __throw_runtime_error("locale::locale null not valid");
  string Full = combineNames(Name, Name, none);
  if (Full == ClassicName)
    return;
  __c_locale Checked;
  facet::_S_create_c_locale(Checked, Name);
  facet::_S_destroy_c_locale(Checked);
  _M_impl = new _Impl(ClassicTable, 1);
  delete[] exchange(_M_impl->_M_names[0], duplicate(Full.c_str()));
  for (size_t Index = 0; Index != StandardFacets; ++Index)
    if (NamedFacets[Index])
      release(
          exchange(_M_impl->_M_facets[Index], hold(NamedFacets[Index](Name))));
}

locale::locale(const locale &Base, const char *Name, category Taken)
    : locale(Base, locale(Name), Taken) {}

locale::locale(const locale &Base, const locale &Other, category Taken)
    : _M_impl(new _Impl(*Base._M_impl, 1)) {
  for (size_t Index = 0; Index != StandardFacets; ++Index)
    if (Categories[Index] & Taken)
      release(exchange(_M_impl->_M_facets[Index],
                       hold(Other._M_impl->_M_facets[Index])));
  char *&Name = _M_impl->_M_names[0], *Theirs = Other._M_impl->_M_names[0];
  delete[] exchange(Name,
                    Name && Theirs
                        ? duplicate(combineNames(Name, Theirs, Taken).c_str())
                        : nullptr);
}

const locale &locale::operator=(const locale &Other) noexcept {
  release(exchange(_M_impl, hold(Other._M_impl)));
  return *this;
}

string locale::name() const {
  return _M_impl->_M_names[0] ? _M_impl->_M_names[0] : "*";
}

bool locale::operator==(const locale &Other) const noexcept {
  return _M_impl == Other._M_impl ||
         (_M_impl->_M_names[0] && name() == Other.name());
}

const locale &locale::classic() { return ClassicLocale; }

locale locale::global(const locale &New) {
  lock_guard Locked(Lock);
  if (const char *Name = New._M_impl->_M_names[0])
    setlocale(LC_ALL, Name);
  __atomic_store_n(&IsGlobalReplaced, New._M_impl != &ClassicTable,
                   __ATOMIC_RELAXED);
  return locale(exchange(Global, hold(New._M_impl)));
}

} // namespace std
