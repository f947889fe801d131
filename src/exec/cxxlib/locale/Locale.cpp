// std::locale: a counted, immutable table of facets, indexed by their ids.
//
// The classic table is not counted, so threads that use only it share nothing
// that is written. A table's name is "C" or null.

#include "exec/cxxlib/locale/Classic.h"
#include <bits/std_mutex.h>
#include <cstdlib>
#include <cstring>
#include <utility>

using std::locale;

namespace {

/// The standard facets are added first, and so have the lowest ids.
constexpr size_t StandardFacets = 32;
const locale::facet *ClassicFacets[StandardFacets],
    *ClassicCaches[StandardFacets];
locale::category Categories[StandardFacets];
char ClassicName[] = "C";
char *ClassicNames[] = {ClassicName};

locale::_Impl ClassicTable(1);
const locale ClassicLocale(&ClassicTable);

locale::_Impl *Global = &ClassicTable;
std::mutex GlobalLock;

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

/// The name that "" stands for.
const char *nameFromEnvironment() {
  for (const char *Variable : {"LC_ALL", "LANG"})
    if (const char *Name = getenv(Variable); Name && *Name)
      return Name;
  return ClassicName;
}

} // namespace

void irwhy::addToClassic(const locale::id &Id, locale::category Category,
                         const locale::facet &Facet,
                         const locale::facet *Cache) {
  size_t Index = Id._M_id();
  ClassicFacets[Index] = &Facet;
  ClassicCaches[Index] = Cache;
  Categories[Index] = Category;
}

/// The headers switch to a facet's own C locale round a call to vsnprintf.
extern "C" locale_t __gnu_cxx::__uselocale(locale_t) noexcept {
  return nullptr;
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
__c_locale locale::facet::_S_get_c_locale() { return nullptr; }
__c_locale locale::facet::_S_clone_c_locale(__c_locale &) noexcept {
  return nullptr;
}
void locale::facet::_S_destroy_c_locale(__c_locale &) {}

void locale::facet::_S_create_c_locale(__c_locale &Made, const char *Name,
                                       __c_locale) {
  Made = nullptr;
  if (!*Name)
    Name = nameFromEnvironment();
  if (strcmp(Name, "C") != 0 && strcmp(Name, "POSIX") != 0)
    __throw_runtime_error("locale::facet::_S_create_c_locale name not valid");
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
      _M_names(new char *[1]{Other._M_names[0] ? new char[]{"C"} : nullptr}) {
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
  const facet *None = nullptr;
  if (!__atomic_compare_exchange_n(&_M_caches[Index], &None, hold(Cache),
                                   /*weak=*/false, __ATOMIC_ACQ_REL,
                                   __ATOMIC_ACQUIRE))
    release(Cache);
}

locale::locale(_Impl *Table) noexcept : _M_impl(Table) {}
locale::locale(const locale &Other) noexcept : _M_impl(hold(Other._M_impl)) {}
locale::~locale() noexcept { release(_M_impl); }

locale::locale() noexcept
    : _M_impl(__atomic_load_n(&Global, __ATOMIC_RELAXED)) {
  if (_M_impl != &ClassicTable) {
    lock_guard Locked(GlobalLock);
    _M_impl = hold(Global);
  }
}

locale::locale(const char *Name) : _M_impl(&ClassicTable) {
  if (!Name)
    __throw_runtime_error("locale::locale null not valid");
  __c_locale Unused;
  facet::_S_create_c_locale(Unused, Name);
}

locale::locale(const locale &Base, const char *Name, category Taken)
    : locale(Base, locale(Name), Taken) {}

locale::locale(const locale &Base, const locale &Other, category Taken)
    : _M_impl(new _Impl(*Base._M_impl, 1)) {
  for (size_t Index = 0; Index != StandardFacets; ++Index)
    if (Categories[Index] & Taken)
      release(exchange(_M_impl->_M_facets[Index],
                       hold(Other._M_impl->_M_facets[Index])));
  if (!Other._M_impl->_M_names[0])
    delete[] exchange(_M_impl->_M_names[0], nullptr);
}

const locale &locale::operator=(const locale &Other) noexcept {
  release(exchange(_M_impl, hold(Other._M_impl)));
  return *this;
}

string locale::name() const { return _M_impl->_M_names[0] ? "C" : "*"; }

bool locale::operator==(const locale &Other) const noexcept {
  return _M_impl == Other._M_impl ||
         (_M_impl->_M_names[0] && Other._M_impl->_M_names[0]);
}

const locale &locale::classic() { return ClassicLocale; }

locale locale::global(const locale &New) {
  lock_guard Locked(GlobalLock);
  if (New._M_impl->_M_names[0])
    setlocale(LC_ALL, ClassicName);
  return locale(
      __atomic_exchange_n(&Global, hold(New._M_impl), __ATOMIC_RELAXED));
}

} // namespace std
