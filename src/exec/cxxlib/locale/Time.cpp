// The facets that write and read dates. Writing is left to strftime.

#include "exec/cxxlib/Char.h"
#include "exec/cxxlib/locale/Classic.h"

extern "C" [[noreturn]] void __irwhy_unsupported(const char *What);

namespace std {

template <>
const Char *__timepunct_cache<Char>::_S_timezones[14] = {
    TEXT("GMT"), TEXT("HST"), TEXT("AKST"), TEXT("PST"), TEXT("MST"),
    TEXT("CST"), TEXT("EST"), TEXT("AST"),  TEXT("NST"), TEXT("CET"),
    TEXT("IST"), TEXT("EET"), TEXT("CST"),  TEXT("JST")};

template <> void __timepunct<Char>::_M_initialize_timepunct(__c_locale) {
  // The cache is a row of pointers to these, in this order.
  static constexpr Char Words[] =
      TEXT("%m/%d/%y\0%m/%d/%y\0%H:%M:%S\0%H:%M:%S\0\0\0AM\0PM\0\0"
           "Sunday\0Monday\0Tuesday\0Wednesday\0Thursday\0Friday\0Saturday\0"
           "Sun\0Mon\0Tue\0Wed\0Thu\0Fri\0Sat\0"
           "January\0February\0March\0April\0May\0June\0July\0August\0"
           "September\0October\0November\0December\0"
           "Jan\0Feb\0Mar\0Apr\0May\0Jun\0Jul\0Aug\0Sep\0Oct\0Nov\0Dec");
  if (!_M_data)
    _M_data = new __cache_type;
  const Char **Field = &_M_data->_M_date_format;
  for (const Char *Word = Words; Word != end(Words);
       Word += char_traits<Char>::length(Word) + 1)
    *Field++ = Word;
}

/// \p Format is a single conversion.
template <>
void __timepunct<Char>::_M_put(Char *Out, size_t Room, const Char *Format,
                               const tm *Date) const noexcept {
  char Narrow[4] = {}, Text[128];
  copy(Format, Format + char_traits<Char>::length(Format), Narrow);
  size_t Length = strftime(Text, min(Room, sizeof(Text)), Narrow, Date);
  *copy(Text, Text + Length, Out) = 0;
}

template class __timepunct<Char>;
template class time_put<Char>;
template class time_put_byname<Char>;
template class __cxx11::time_get<Char>;
template class __cxx11::time_get_byname<Char>;
INSTANTIATE_LOOKUP(__timepunct<Char>);
INSTANTIATE_LOOKUP(time_put<Char>);
INSTANTIATE_LOOKUP(time_get<Char>);

static const irwhy::ClassicWithCache<__timepunct<Char>> Names(locale::time);
static const irwhy::Classic<time_get<Char>> Reader(locale::time);
static const irwhy::Classic<time_put<Char>> Writer(locale::time);

#ifndef IRWHY_WIDE

static int daysBefore(int Month, const tm &Date) {
  static constexpr int Days[] = {0,   31,  59,  90,  120, 151,
                                 181, 212, 243, 273, 304, 334};
  int Year = Date.tm_year + 1900;
  bool IsLeap = Year % 4 == 0 && (Year % 100 != 0 || Year % 400 == 0);
  return Days[Month] + (IsLeap && Month > 1);
}

static int weekdayOf(int DayOfYear, const tm &Date) {
  // The year 1 began on a Monday, and the calendar repeats every 400 years.
  int Past = Date.tm_year + 1899 + 400;
  return (1 + Past + (Past / 4) - (Past / 100) + (Past / 400) + DayOfYear) % 7;
}

/// Works out the fields that follow from those of one conversion. Compiled by
/// clang, the header never relates two conversions, such as %U and %w.
void __time_get_state::_M_finalize_state(tm *Date) {
  if ((_M_is_pm && !_M_have_I) || _M_have_century || _M_have_yday ||
      _M_have_uweek || _M_have_wweek)
    __irwhy_unsupported("get_time on PM for %p, or with %C, %j, %U or %W");
  if (_M_is_pm)
    Date->tm_hour += 12;
  if (_M_want_xday && unsigned(Date->tm_mon) < 12) {
    int Day = daysBefore(Date->tm_mon, *Date) + Date->tm_mday - 1;
    if (!_M_have_wday)
      Date->tm_wday = weekdayOf(Day, *Date);
    Date->tm_yday = Day;
  }
}

#endif

} // namespace std
