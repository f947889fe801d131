// String streams, and the operators of <complex>, which are built on them.

#include "exec/cxxlib/Char.h"
#include <complex>
#include <sstream>

namespace std {

template class __cxx11::basic_stringbuf<Char>;
template class __cxx11::basic_istringstream<Char>;
template class __cxx11::basic_ostringstream<Char>;
template class __cxx11::basic_stringstream<Char>;

#define INSTANTIATE_COMPLEX(T)                                                 \
  template basic_istream<Char> &operator>>(basic_istream<Char> &,              \
                                           complex<T> &);                      \
  template basic_ostream<Char> &operator<<(basic_ostream<Char> &,              \
                                           const complex<T> &)

INSTANTIATE_COMPLEX(float);
INSTANTIATE_COMPLEX(double);
INSTANTIATE_COMPLEX(long double);

} // namespace std
