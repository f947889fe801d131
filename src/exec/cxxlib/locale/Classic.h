// The "C" locale, from which any other is made.
//
// It starts empty, and each source adds its own facets to it before main. A
// program can ask for a facet only by its id, which is in the same source, so
// the facets that it never asks for are never loaded.

#ifndef IRWHY_EXEC_CXXLIB_LOCALE_CLASSIC_H
#define IRWHY_EXEC_CXXLIB_LOCALE_CLASSIC_H

// A standard facet's id already tells its class. Without this, use_facet checks
// that with a dynamic_cast, which would be most of the cost of a new stream.
#pragma clang diagnostic ignored "-Wbuiltin-macro-redefined"
#undef __cpp_rtti
#include <locale>
#include <memory>

namespace irwhy {

/// Makes the facet of the locale with a name.
using FacetByName = const std::locale::facet *(const char *Name);

/// \p ByName is null if the facet is the same in every locale.
void addToClassic(const std::locale::id &Id, std::locale::category Category,
                  const std::locale::facet &Facet,
                  const std::locale::facet *Cache, FacetByName *ByName);

/// No part of it comes from `new`, which a program may have replaced.
template <typename Facet, typename Named = void> struct Classic {
  static constexpr size_t NeverDeleted = 1;

  template <typename... Ts>
  explicit Classic(std::locale::category Category, Ts... Arguments)
      : Held(Arguments..., NeverDeleted) {
    FacetByName *ByName = nullptr;
    if constexpr (!std::is_void_v<Named>)
      ByName = [](const char *Name) -> const std::locale::facet * {
        return new Named(Name);
      };
    addToClassic(Facet::id, Category, Held, nullptr, ByName);
  }

  Facet Held;
};

/// A facet that keeps its data in a cache, which streams read directly.
template <typename Facet> struct ClassicWithCache {
  explicit ClassicWithCache(std::locale::category Category) {
    addToClassic(Facet::id, Category, Held, &Cache, nullptr);
  }

  Facet::__cache_type Cache{Classic<Facet>::NeverDeleted};
  Facet Held{&Cache, Classic<Facet>::NeverDeleted};
};

const std::locale::facet *findCache(const std::locale &In, size_t Index);

/// In place of the headers' own lookup, whose read races with the thread that
/// makes the cache.
template <typename Facet> auto *useCache(const std::locale &In) {
  using Cache = Facet::__cache_type;
  size_t Index = Facet::id._M_id();
  const std::locale::facet *Found = findCache(In, Index);
  if (!Found) {
    auto Made = std::make_unique<Cache>();
    Made->_M_cache(In);
    In._M_impl->_M_install_cache(Made.release(), Index);
    Found = findCache(In, Index);
  }
  return static_cast<const Cache *>(Found);
}

} // namespace irwhy

#if _GLIBCXX_RELEASE >= 13
#define INSTANTIATE_TRY_USE(...)                                               \
  template const __VA_ARGS__ *__try_use_facet(const locale &) noexcept;
#else
#define INSTANTIATE_TRY_USE(...)
#endif

/// The ways to find a facet in a locale.
#define INSTANTIATE_LOOKUP(...)                                                \
  INSTANTIATE_TRY_USE(__VA_ARGS__)                                             \
  template const __VA_ARGS__ &use_facet(const locale &);                       \
  template bool has_facet<__VA_ARGS__>(const locale &) noexcept

#endif
