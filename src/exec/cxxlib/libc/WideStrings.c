// The string functions of <wchar.h>. Both locales sort by code point.

#include "Internal.h"
#include <inttypes.h>
#include <locale.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

wchar_t *wmemcpy(wchar_t *To, const wchar_t *From, size_t Count) {
  return memcpy(To, From, Count * sizeof *To);
}
wchar_t *wmemmove(wchar_t *To, const wchar_t *From, size_t Count) {
  return memmove(To, From, Count * sizeof *To);
}
wchar_t *wmempcpy(wchar_t *To, const wchar_t *From, size_t Count) {
  return wmemcpy(To, From, Count) + Count;
}

wchar_t *wmemset(wchar_t *To, wchar_t Wide, size_t Count) {
  for (size_t Index = 0; Index != Count; ++Index)
    To[Index] = Wide;
  return To;
}

wchar_t *wmemchr(const wchar_t *Text, wchar_t Wide, size_t Count) {
  for (; Count != 0; --Count, ++Text)
    if (*Text == Wide)
      return (wchar_t *)Text;
  return nullptr;
}

int wmemcmp(const wchar_t *A, const wchar_t *B, size_t Count) {
  for (; Count != 0; --Count, ++A, ++B)
    if (*A != *B)
      return *A < *B ? -1 : 1;
  return 0;
}

size_t wcsnlen(const wchar_t *Text, size_t Most) {
  size_t Length = 0;
  while (Length != Most && Text[Length])
    ++Length;
  return Length;
}

wchar_t *wcpcpy(wchar_t *To, const wchar_t *From) {
  return wmempcpy(To, From, wcslen(From) + 1) - 1;
}
wchar_t *wcscpy(wchar_t *To, const wchar_t *From) {
  return wmemcpy(To, From, wcslen(From) + 1);
}
wchar_t *wcpncpy(wchar_t *To, const wchar_t *From, size_t Count) {
  size_t Length = wcsnlen(From, Count);
  return wmemset(wmempcpy(To, From, Length), 0, Count - Length);
}
wchar_t *wcsncpy(wchar_t *To, const wchar_t *From, size_t Count) {
  wcpncpy(To, From, Count);
  return To;
}
wchar_t *wcsncat(wchar_t *To, const wchar_t *From, size_t Most) {
  *wmempcpy(To + wcslen(To), From, wcsnlen(From, Most)) = 0;
  return To;
}
wchar_t *wcscat(wchar_t *To, const wchar_t *From) {
  return wcsncat(To, From, SIZE_MAX);
}
wchar_t *wcsdup(const wchar_t *Text) {
  return wcscpy(malloc((wcslen(Text) + 1) * sizeof *Text), Text);
}

int wcsncmp(const wchar_t *A, const wchar_t *B, size_t Most) {
  for (; Most != 0 && (*A || *B); --Most, ++A, ++B)
    if (*A != *B)
      return *A < *B ? -1 : 1;
  return 0;
}
int wcscmp(const wchar_t *A, const wchar_t *B) {
  return wcsncmp(A, B, SIZE_MAX);
}
ALIAS(wcscoll, wcscmp);
int wcscoll_l(const wchar_t *A, const wchar_t *B, locale_t) {
  return wcscmp(A, B);
}

int wcsncasecmp(const wchar_t *A, const wchar_t *B, size_t Most) {
  for (; Most != 0 && (*A || *B); --Most, ++A, ++B)
    if (*A != *B && towlower(*A) != towlower(*B))
      return (int)(towlower(*A) - towlower(*B));
  return 0;
}
int wcscasecmp(const wchar_t *A, const wchar_t *B) {
  return wcsncasecmp(A, B, SIZE_MAX);
}

size_t wcsxfrm(wchar_t *To, const wchar_t *From, size_t Room) {
  size_t Length = wcslen(From);
  if (Room != 0)
    wmemcpy(To, From, Length < Room ? Length + 1 : Room);
  return Length;
}
size_t wcsxfrm_l(wchar_t *To, const wchar_t *From, size_t Room, locale_t) {
  return wcsxfrm(To, From, Room);
}

wchar_t *wcschrnul(const wchar_t *Text, wchar_t Wide) {
  while (*Text && *Text != Wide)
    ++Text;
  return (wchar_t *)Text;
}
wchar_t *wcschr(const wchar_t *Text, wchar_t Wide) {
  wchar_t *Found = wcschrnul(Text, Wide);
  return *Found == Wide ? Found : nullptr;
}
wchar_t *wcsrchr(const wchar_t *Text, wchar_t Wide) {
  for (size_t Index = wcslen(Text) + 1; Index-- != 0;)
    if (Text[Index] == Wide)
      return (wchar_t *)Text + Index;
  return nullptr;
}
wchar_t *wcsstr(const wchar_t *Text, const wchar_t *Needle) {
  for (size_t Length = wcslen(Needle); wcsncmp(Text, Needle, Length) != 0;
       ++Text)
    if (!*Text)
      return nullptr;
  return (wchar_t *)Text;
}

static size_t span(const wchar_t *Text, const wchar_t *Set, bool Inside) {
  size_t Length = 0;
  while (Text[Length] && (wcschr(Set, Text[Length]) != nullptr) == Inside)
    ++Length;
  return Length;
}
size_t wcsspn(const wchar_t *Text, const wchar_t *Set) {
  return span(Text, Set, true);
}
size_t wcscspn(const wchar_t *Text, const wchar_t *Set) {
  return span(Text, Set, false);
}
wchar_t *wcspbrk(const wchar_t *Text, const wchar_t *Set) {
  Text += wcscspn(Text, Set);
  return *Text ? (wchar_t *)Text : nullptr;
}

wchar_t *wcstok(wchar_t *Text, const wchar_t *Separators, wchar_t **Rest) {
  Text = Text ? Text : *Rest;
  if (!Text)
    return nullptr;
  Text += wcsspn(Text, Separators);
  *Rest = wcspbrk(Text, Separators);
  if (*Rest)
    *(*Rest)++ = 0;
  return *Text ? Text : nullptr;
}

int wcswidth(const wchar_t *Text, size_t Most) {
  int Total = 0;
  for (; Most != 0 && *Text; --Most, ++Text) {
    int Width = wcwidth(*Text);
    if (Width < 0)
      return -1;
    Total += Width;
  }
  return Total;
}

/// A copy of as much of \p Text as could be a number, with a byte for each
/// character.
static char *narrowNumber(const wchar_t *Text) {
  size_t Spaces = 0;
  while (iswspace(Text[Spaces]))
    ++Spaces;
  size_t Length = Spaces;
  while (Text[Length] > ' ' && Text[Length] <= '~' && Text[Length] != ',')
    ++Length;
  char *Narrow = calloc(Length + 1, 1);
  for (size_t Index = 0; Index != Length; ++Index)
    Narrow[Index] = Index < Spaces ? ' ' : (char)Text[Index];
  return Narrow;
}

#define PARSE_WITH(Parse, ...)                                                 \
  char *Narrow = narrowNumber(Text), *NarrowEnd = Narrow;                      \
  auto Number = Parse(Narrow, &NarrowEnd __VA_OPT__(, ) __VA_ARGS__);          \
  if (End)                                                                     \
    *End = (wchar_t *)Text + (NarrowEnd - Narrow);                             \
  free(Narrow);                                                                \
  return Number

long wcstol(const wchar_t *Text, wchar_t **End, int Base) {
  PARSE_WITH(strtol, Base);
}
long long wcstoll(const wchar_t *Text, wchar_t **End, int Base) {
  PARSE_WITH(strtoll, Base);
}
intmax_t wcstoimax(const wchar_t *Text, wchar_t **End, int Base) {
  PARSE_WITH(strtoimax, Base);
}
unsigned long wcstoul(const wchar_t *Text, wchar_t **End, int Base) {
  PARSE_WITH(strtoul, Base);
}
unsigned long long wcstoull(const wchar_t *Text, wchar_t **End, int Base) {
  PARSE_WITH(strtoull, Base);
}
uintmax_t wcstoumax(const wchar_t *Text, wchar_t **End, int Base) {
  PARSE_WITH(strtoumax, Base);
}
float wcstof(const wchar_t *Text, wchar_t **End) { PARSE_WITH(strtof); }
double wcstod(const wchar_t *Text, wchar_t **End) { PARSE_WITH(strtod); }
long double wcstold(const wchar_t *Text, wchar_t **End) { PARSE_WITH(strtold); }
