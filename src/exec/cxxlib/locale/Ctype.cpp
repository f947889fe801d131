// The classes and cases of characters. In the "C" locale only ASCII has any.

#include "exec/cxxlib/Char.h"
#include "exec/cxxlib/locale/Classic.h"
#include <array>
#include <cstring>

namespace std {

locale::id ctype<Char>::id;

Char ctype<Char>::do_toupper(Char Letter) const {
  if (sizeof(Char) != 1 && _M_c_locale_ctype)
    return Char(towupper_l(Letter, _M_c_locale_ctype));
  return Letter >= 'a' && Letter <= 'z' ? Char(Letter - 'a' + 'A') : Letter;
}

Char ctype<Char>::do_tolower(Char Letter) const {
  if (sizeof(Char) != 1 && _M_c_locale_ctype)
    return Char(towlower_l(Letter, _M_c_locale_ctype));
  return Letter >= 'A' && Letter <= 'Z' ? Char(Letter - 'A' + 'a') : Letter;
}

const Char *ctype<Char>::do_toupper(Char *Next, const Char *End) const {
  for (; Next < End; ++Next)
    *Next = ctype::do_toupper(*Next);
  return End;
}

const Char *ctype<Char>::do_tolower(Char *Next, const Char *End) const {
  for (; Next < End; ++Next)
    *Next = ctype::do_tolower(*Next);
  return End;
}

ctype_byname<Char>::ctype_byname(const char *Name, size_t References) {
  _M_refcount = References != 0;
  _S_create_c_locale(_M_c_locale_ctype, Name);
}
ctype_byname<Char>::ctype_byname(const string &Name, size_t References)
    : ctype_byname(Name.c_str(), References) {}
ctype_byname<Char>::~ctype_byname() { _S_destroy_c_locale(_M_c_locale_ctype); }

INSTANTIATE_LOOKUP(ctype<Char>);

#ifndef IRWHY_WIDE

const ctype_base::mask ctype_base::space, ctype_base::print, ctype_base::cntrl,
    ctype_base::upper, ctype_base::lower, ctype_base::alpha, ctype_base::digit,
    ctype_base::punct, ctype_base::xdigit, ctype_base::alnum, ctype_base::graph,
    ctype_base::blank;
const size_t ctype<char>::table_size;

static constexpr auto AllBytes = [] {
  array<char, ctype<char>::table_size> Bytes{};
  for (size_t Byte = 0; Byte != Bytes.size(); ++Byte)
    Bytes[Byte] = char(Byte);
  return Bytes;
}();

const ctype_base::mask *ctype<char>::classic_table() noexcept {
  return *__ctype_b_loc();
}

ctype<char>::ctype(const mask *Table, bool OwnsTable, size_t References)
    : facet(References), _M_c_locale_ctype(), _M_del(Table && OwnsTable),
      _M_toupper(), _M_tolower(), _M_table(Table ? Table : classic_table()),
      _M_widen_ok(), _M_widen(), _M_narrow(), _M_narrow_ok() {}

ctype<char>::~ctype() {
  if (_M_del)
    delete[] _M_table;
}

/// What inline code expects: 1 for a table that changes no byte, and else 2.
static char classify(const char *Table) {
  return memcmp(Table, AllBytes.data(), AllBytes.size()) == 0 ? 1 : 2;
}

void ctype<char>::_M_widen_init() const {
  do_widen(AllBytes.begin(), AllBytes.end(), _M_widen);
  _M_widen_ok = classify(_M_widen);
}

void ctype<char>::_M_narrow_init() const {
  do_narrow(AllBytes.begin(), AllBytes.end(), 0, _M_narrow);
  // A zero in the table may also mean that the byte cannot be narrowed.
  _M_narrow_ok = do_narrow(0, 1) == 0 ? classify(_M_narrow) : 2;
}

/// Its tables are filled now, so that no two threads race to fill them.
static const struct Filled : irwhy::Classic<ctype<char>> {
  Filled() : Classic(locale::ctype, nullptr, false) {
    memcpy(Held._M_widen, AllBytes.data(), AllBytes.size());
    memcpy(Held._M_narrow, AllBytes.data(), AllBytes.size());
    Held._M_widen_ok = Held._M_narrow_ok = 1;
  }
} Classes;

#else

static bool isASCII(wchar_t Letter) { return Letter >= 0 && Letter <= 0x7F; }

static ctype_base::mask classesOf(wchar_t Letter, __c_locale Unicode) {
  if (isASCII(Letter))
    return ctype<char>::classic_table()[Letter];
  if (!Unicode)
    return 0;
  auto If = [&](int (*Test)(wint_t, locale_t), int Bit) {
    return Test(Letter, Unicode) ? Bit : 0;
  };
  return If(iswupper_l, _ISupper) | If(iswlower_l, _ISlower) |
         If(iswalpha_l, _ISalpha) | If(iswspace_l, _ISspace) |
         If(iswprint_l, _ISprint) | If(iswgraph_l, _ISgraph) |
         If(iswblank_l, _ISblank) | If(iswcntrl_l, _IScntrl) |
         If(iswpunct_l, _ISpunct) | If(iswalnum_l, _ISalnum);
}

ctype<wchar_t>::ctype(size_t References)
    : __ctype_abstract_base(References), _M_c_locale_ctype() {}
ctype<wchar_t>::~ctype() = default;

bool ctype<wchar_t>::do_is(mask Classes, wchar_t Letter) const {
  return classesOf(Letter, _M_c_locale_ctype) & Classes;
}

const wchar_t *ctype<wchar_t>::do_is(const wchar_t *Next, const wchar_t *End,
                                     mask *Out) const {
  while (Next < End)
    *Out++ = classesOf(*Next++, _M_c_locale_ctype);
  return End;
}

const wchar_t *ctype<wchar_t>::do_scan_is(mask Classes, const wchar_t *Next,
                                          const wchar_t *End) const {
  while (Next < End && !do_is(Classes, *Next))
    ++Next;
  return Next;
}

const wchar_t *ctype<wchar_t>::do_scan_not(mask Classes, const wchar_t *Next,
                                           const wchar_t *End) const {
  while (Next < End && do_is(Classes, *Next))
    ++Next;
  return Next;
}

wchar_t ctype<wchar_t>::do_widen(char Byte) const {
  return isASCII(Byte) ? wchar_t(Byte) : wchar_t(WEOF);
}

const char *ctype<wchar_t>::do_widen(const char *Next, const char *End,
                                     wchar_t *Out) const {
  while (Next < End)
    *Out++ = ctype::do_widen(*Next++);
  return End;
}

char ctype<wchar_t>::do_narrow(wchar_t Letter, char Otherwise) const {
  return isASCII(Letter) ? char(Letter) : Otherwise;
}

const wchar_t *ctype<wchar_t>::do_narrow(const wchar_t *Next,
                                         const wchar_t *End, char Otherwise,
                                         char *Out) const {
  while (Next < End)
    *Out++ = ctype::do_narrow(*Next++, Otherwise);
  return End;
}

static const irwhy::Classic<ctype<wchar_t>, ctype_byname<wchar_t>>
    Classes(locale::ctype);

#endif

} // namespace std
