// The facets for text: collate, which goes by code, and messages, which has no
// translations.

#include "exec/cxxlib/Char.h"
#include "exec/cxxlib/locale/Classic.h"

namespace std {

template <>
int collate<Char>::_M_compare(const Char *A, const Char *B) const noexcept {
  while (*A && *A == *B) {
    ++A;
    ++B;
  }
  return char_traits<Char>::lt(*A, *B) ? -1 : *A != *B;
}

template <>
size_t collate<Char>::_M_transform(Char *Out, const Char *Text,
                                   size_t Room) const noexcept {
  size_t Length = char_traits<Char>::length(Text);
  char_traits<Char>::copy(Out, Text, min(Length + 1, Room));
  return Length;
}

template <>
messages_base::catalog messages<Char>::do_open(const string &,
                                               const locale &) const {
  return 0;
}

template <>
basic_string<Char> messages<Char>::do_get(catalog, int, int,
                                          const string_type &Default) const {
  return Default;
}

template <> void messages<Char>::do_close(catalog) const {}

template class __cxx11::collate<Char>;
template class __cxx11::collate_byname<Char>;
template class __cxx11::messages<Char>;
template class __cxx11::messages_byname<Char>;
INSTANTIATE_LOOKUP(collate<Char>);
INSTANTIATE_LOOKUP(messages<Char>);

static const irwhy::Classic<collate<Char>> Order(locale::collate);
static const irwhy::Classic<messages<Char>> Catalogs(locale::messages);

} // namespace std
