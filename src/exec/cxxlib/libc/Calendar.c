// The functions of <time.h> that are only another way to call strftime.

#include <locale.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

char *asctime_r(const struct tm *Calendar, char *To) {
  char Text[64];
  return memcpy(To, Text,
                strftime(Text, sizeof Text, "%a %b %e %T %Y\n", Calendar) + 1);
}

char *asctime(const struct tm *Calendar) {
  static char Text[64];
  return Calendar ? asctime_r(Calendar, Text) : nullptr;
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
    for (++Format; *Format && Size + 1 != sizeof Conversion;)
      if (!strchr("_-^#EO0123456789", Conversion[Size++] = (char)*Format++))
        break;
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
