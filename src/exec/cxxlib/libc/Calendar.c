// The functions of <time.h> that only call another to format a time.

#include <errno.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

static const char *nameOf(nl_item First, unsigned Index, unsigned Count) {
  return Index < Count ? nl_langinfo(First + (int)Index) : "???";
}

static char *formatInto(const struct tm *Calendar, char *To, int Room) {
  if (!Calendar) {
    errno = EINVAL;
    return nullptr;
  }
  if (Calendar->tm_year <= INT_MAX - 1900 &&
      snprintf(To, Room, "%s %s%3d %.2d:%.2d:%.2d %d\n",
               nameOf(ABDAY_1, Calendar->tm_wday, 7),
               nameOf(ABMON_1, Calendar->tm_mon, 12), Calendar->tm_mday,
               Calendar->tm_hour, Calendar->tm_min, Calendar->tm_sec,
               1900 + Calendar->tm_year) < Room)
    return To;
  errno = EOVERFLOW;
  return nullptr;
}

char *asctime_r(const struct tm *Calendar, char *To) {
  return formatInto(Calendar, To, sizeof "Thu Jan  1 00:00:00 1970\n");
}

char *asctime(const struct tm *Calendar) {
  static char Text[80];
  return formatInto(Calendar, Text, sizeof Text);
}

char *ctime_r(const time_t *Seconds, char *To) {
  struct tm Calendar;
  return localtime_r(Seconds, &Calendar) ? asctime_r(&Calendar, To) : nullptr;
}

char *ctime(const time_t *Seconds) { return asctime(localtime(Seconds)); }

/// Each conversion gives ASCII. The text between them need not be.
size_t wcsftime(wchar_t *To, size_t Room, const wchar_t *Format,
                const struct tm *Calendar) {
  size_t Length = 0;
  while (*Format && Length < Room) {
    if (*Format != '%') {
      To[Length++] = *Format++;
      continue;
    }
    char Conversion[16] = "%", Text[256];
    size_t Size = 1;
    for (++Format; *Format && Size + 1 != sizeof Conversion;) {
      Conversion[Size++] = (char)*Format++;
      if (!strchr("_-^#EO0123456789", Format[-1]))
        break;
    }
    Size = strftime(Text, sizeof Text, Conversion, Calendar);
    for (size_t Index = 0; Index != Size && Length < Room; ++Index)
      To[Length++] = (unsigned char)Text[Index];
  }
  if (Length == Room)
    return 0;
  To[Length] = 0;
  return Length;
}

size_t wcsftime_l(wchar_t *To, size_t Room, const wchar_t *Format,
                  const struct tm *Calendar, locale_t) {
  return wcsftime(To, Room, Format, Calendar);
}
