// What _FORTIFY_SOURCE calls. Each has the size of the buffer as well, which
// says less than the interpreter knows.

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define COPIES_ALL(Name)                                                       \
  wchar_t *__##Name##_chk(wchar_t *To, const wchar_t *From, size_t) {          \
    return Name(To, From);                                                     \
  }
#define TAKES_COUNT(Name, Result, First, Second)                               \
  Result __##Name##_chk(First To, Second From, size_t Count, size_t) {         \
    return Name(To, From, Count);                                              \
  }

COPIES_ALL(wcpcpy)
COPIES_ALL(wcscat)
COPIES_ALL(wcscpy)
TAKES_COUNT(mbstowcs, size_t, wchar_t *, const char *)
TAKES_COUNT(wcpncpy, wchar_t *, wchar_t *, const wchar_t *)
TAKES_COUNT(wcsncat, wchar_t *, wchar_t *, const wchar_t *)
TAKES_COUNT(wcsncpy, wchar_t *, wchar_t *, const wchar_t *)
TAKES_COUNT(wcstombs, size_t, char *, const wchar_t *)
TAKES_COUNT(wmemcpy, wchar_t *, wchar_t *, const wchar_t *)
TAKES_COUNT(wmemmove, wchar_t *, wchar_t *, const wchar_t *)
TAKES_COUNT(wmempcpy, wchar_t *, wchar_t *, const wchar_t *)
TAKES_COUNT(wmemset, wchar_t *, wchar_t *, wchar_t)

size_t __mbsrtowcs_chk(wchar_t *To, const char **From, size_t Room,
                       mbstate_t *State, size_t) {
  return mbsrtowcs(To, From, Room, State);
}
size_t __wcsrtombs_chk(char *To, const wchar_t **From, size_t Room,
                       mbstate_t *State, size_t) {
  return wcsrtombs(To, From, Room, State);
}
size_t __wcrtomb_chk(char *To, wchar_t Wide, mbstate_t *State, size_t) {
  return wcrtomb(To, Wide, State);
}
int __wctomb_chk(char *To, wchar_t Wide, size_t) { return wctomb(To, Wide); }

void __explicit_bzero_chk(void *Bytes, size_t Size, size_t) {
  explicit_bzero(Bytes, Size);
}
