// The facets for money, of which the "C" locale knows next to nothing.

#include "exec/cxxlib/Char.h"
#include "exec/cxxlib/locale/Classic.h"

namespace std {

#ifndef IRWHY_WIDE
const money_base::pattern money_base::_S_default_pattern = {
    {symbol, sign, none, value}};
const char *money_base::_S_atoms = "-0123456789";
#endif

template <typename Cache> static void fill(Cache *&Data) {
  if (!Data)
    Data = new Cache;
  Data->_M_grouping = "";
  Data->_M_decimal_point = '.';
  Data->_M_thousands_sep = ',';
  Data->_M_curr_symbol = Data->_M_positive_sign = Data->_M_negative_sign =
      TEXT("");
  Data->_M_pos_format = Data->_M_neg_format = money_base::_S_default_pattern;
  copy(money_base::_S_atoms, money_base::_S_atoms + money_base::_S_end,
       Data->_M_atoms);
}

#define DEFINE_MONEYPUNCT(IsInternational)                                     \
  template <>                                                                  \
  void moneypunct<Char, IsInternational>::_M_initialize_moneypunct(            \
      __c_locale, const char *) {                                              \
    fill(_M_data);                                                             \
  }                                                                            \
  template <> moneypunct<Char, IsInternational>::~moneypunct() {               \
    delete _M_data;                                                            \
  }                                                                            \
  template <>                                                                  \
  const __moneypunct_cache<Char, IsInternational> *                            \
  __use_cache<__moneypunct_cache<Char, IsInternational>>::operator()(          \
      const locale &In) const {                                                \
    return irwhy::useCache<moneypunct<Char, IsInternational>>(In);             \
  }                                                                            \
  template class __cxx11::moneypunct<Char, IsInternational>;                   \
  template class __cxx11::moneypunct_byname<Char, IsInternational>;            \
  INSTANTIATE_LOOKUP(moneypunct<Char, IsInternational>)

DEFINE_MONEYPUNCT(false);
DEFINE_MONEYPUNCT(true);
template class __cxx11::money_get<Char>;
template class __cxx11::money_put<Char>;
INSTANTIATE_LOOKUP(money_get<Char>);
INSTANTIATE_LOOKUP(money_put<Char>);

static const irwhy::ClassicWithCache<moneypunct<Char, false>>
    Local(locale::monetary);
static const irwhy::ClassicWithCache<moneypunct<Char, true>>
    International(locale::monetary);
static const irwhy::Classic<money_get<Char>> Reader(locale::monetary);
static const irwhy::Classic<money_put<Char>> Writer(locale::monetary);

} // namespace std
