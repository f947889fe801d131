// std::string, whose members its header defines but tells no user to compile.

#include "exec/cxxlib/Char.h"
#include <string>

namespace std {

using String = basic_string<Char>;

template class allocator<Char>;
template class basic_string<Char>;
template String operator+(const String &, const String &);
template String operator+(const Char *, const String &);
template String operator+(Char, const String &);
template void String::_M_construct(Char *, Char *, forward_iterator_tag);
template void String::_M_construct(const Char *, const Char *,
                                   forward_iterator_tag);

} // namespace std
