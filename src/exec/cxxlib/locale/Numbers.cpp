// The facets that write and read numbers. The headers do nearly all of it, and
// leave the digits of a float to libc.

#include "exec/cxxlib/Char.h"
#include "exec/cxxlib/locale/Classic.h"
#include <climits>
#include <cstdlib>
#include <limits>

namespace std {

// In the orders that __num_base gives.
#define ATOMS_OUT TEXT("-+xX0123456789abcdef0123456789ABCDEF")
#define ATOMS_IN TEXT("-+xX0123456789abcdefABCDEF")

template <> void numpunct<Char>::_M_initialize_numpunct(__c_locale) {
  if (!_M_data)
    _M_data = new __cache_type;
  _M_data->_M_grouping = "";
  _M_data->_M_decimal_point = '.';
  _M_data->_M_thousands_sep = ',';
  _M_data->_M_truename = TEXT("true");
  _M_data->_M_truename_size = 4;
  _M_data->_M_falsename = TEXT("false");
  _M_data->_M_falsename_size = 5;
  __builtin_memcpy(_M_data->_M_atoms_out, ATOMS_OUT,
                   sizeof(_M_data->_M_atoms_out));
  __builtin_memcpy(_M_data->_M_atoms_in, ATOMS_IN,
                   sizeof(_M_data->_M_atoms_in));
}

template <> numpunct<Char>::~numpunct() { delete _M_data; }

template <>
const __numpunct_cache<Char> *
__use_cache<__numpunct_cache<Char>>::operator()(const locale &In) const {
  return irwhy::useCache<numpunct<Char>>(In);
}

template class __cxx11::numpunct<Char>;
template class __cxx11::numpunct_byname<Char>;
template class num_get<Char>;
template class num_put<Char>;
INSTANTIATE_LOOKUP(numpunct<Char>);
INSTANTIATE_LOOKUP(num_get<Char>);
INSTANTIATE_LOOKUP(num_put<Char>);

static const irwhy::ClassicWithCache<numpunct<Char>> Marks(locale::numeric);
static const irwhy::Classic<num_get<Char>> Reader(locale::numeric);
static const irwhy::Classic<num_put<Char>> Writer(locale::numeric);

#ifndef IRWHY_WIDE

const char *__num_base::_S_atoms_out = ATOMS_OUT;
const char *__num_base::_S_atoms_in = ATOMS_IN;

/// Writes the printf format for a float. All but %a take a precision.
void __num_base::_S_format_float(const ios_base &Stream, char *Out,
                                 char Modifier) noexcept {
  auto Has = [&](ios_base::fmtflags Flags) {
    return (Stream.flags() & Flags) == Flags;
  };
  *Out++ = '%';
  if (Has(ios_base::showpos))
    *Out++ = '+';
  if (Has(ios_base::showpoint))
    *Out++ = '#';
  if (!Has(ios_base::floatfield)) {
    *Out++ = '.';
    *Out++ = '*';
  }
  if (Modifier)
    *Out++ = Modifier;
  const char *Cases = Has(ios_base::floatfield)   ? "aA"
                      : Has(ios_base::fixed)      ? "ff"
                      : Has(ios_base::scientific) ? "eE"
                                                  : "gG";
  *Out++ = Cases[Has(ios_base::uppercase)];
  *Out = '\0';
}

/// \p Wanted has the sizes of the groups from the right, and its last repeats.
/// \p Found has them from the left, where the first may be short.
bool __verify_grouping(const char *Wanted, size_t Count,
                       const string &Found) noexcept {
  const char *Last = Wanted + Count - 1;
  for (size_t Index = Found.size() - 1; Index != 0; --Index) {
    if (Found[Index] != *Wanted)
      return false;
    Wanted += Wanted != Last;
  }
  bool IsUnlimited =
      static_cast<signed char>(*Wanted) <= 0 || *Wanted == CHAR_MAX;
  return IsUnlimited || Found[0] <= *Wanted;
}

template <typename T>
static void parse(T (*Convert)(const char *, char **), const char *Text,
                  T &Value, ios_base::iostate &State) {
  char *End = nullptr;
  Value = Convert(Text, &End);
  if (End == Text || *End)
    Value = 0;
  else if (__builtin_isinf(Value))
    Value = Value > 0 ? numeric_limits<T>::max() : numeric_limits<T>::lowest();
  else
    return;
  State = ios_base::failbit;
}

#define DEFINE_CONVERSION(T, Convert)                                          \
  template <>                                                                  \
  void __convert_to_v(const char *Text, T &Value, ios_base::iostate &State,    \
                      const __c_locale &) noexcept {                           \
    parse(Convert, Text, Value, State);                                        \
  }

DEFINE_CONVERSION(float, strtof)
DEFINE_CONVERSION(double, strtod)
DEFINE_CONVERSION(long double, strtold)

#endif

} // namespace std
