// Locales, wide characters and multibyte strings, against a native run.
//
// RUN: clang -w %s -o %t && env -i LANG=C.UTF-8 %t > %t.expected
// RUN: irwhy run %s --env LANG=C.UTF-8 | diff %t.expected -
// RUN: irwhy run %s --env LANG=C.UTF-8 -D_FORTIFY_SOURCE=2 | diff %t.expected -

#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

#define INT(X) printf("%s = %ld\n", #X, (long)(X))
#define TEXT(X) printf("%s = %s\n", #X, (X) ?: "null")
#define WIDE(X) show(#X, X)

static void show(const char *Name, const wchar_t *Text) {
  printf("%s =", Name);
  for (; Text && *Text; ++Text)
    printf(*Text < 127 ? "%c" : "<%x>", *Text);
  puts("");
}

static void conversions(void) {
  const char *Samples[] = {"a",
                           "é",
                           "€",
                           "😀",
                           "\x80",
                           "\xc0\x80",
                           "\xe0\x80\x80",
                           "\xed\xa0\x80",
                           "\xe2\x41",
                           "\xe2\x82",
                           "\xf8\x88\x80\x80\x80",
                           "\xfe"};
  INT(MB_CUR_MAX);
  TEXT(nl_langinfo(CODESET));
  for (int I = 0; I != 12; ++I) {
    wchar_t Wide = 0;
    char Bytes[16] = "";
    mbstate_t State = {};
    long Result = -2;
    for (const char *Next = Samples[I]; *Next && Result == -2; ++Next)
      printf("%ld ", Result = mbrtowc(&Wide, Next, 1, &State));
    printf("%x %d ", Wide, Result == -1 || mbsinit(&State));
    printf("%d ", mbtowc(0, 0, 0) + mblen(Samples[I], strlen(Samples[I])));
    printf("%d %s\n", wctomb(Bytes, Wide), Bytes);
    mblen(0, 0);
  }
  for (const wchar_t *Each = L"aZ5 \téÉ中\x301"; *Each; ++Each)
    printf("%d%d%d%d %x %x %d\n", !iswalpha(*Each), !iswupper(*Each),
           !iswprint(*Each), !iswctype(*Each, wctype("space")), towupper(*Each),
           towctrans(*Each, wctrans("tolower")), wcwidth(*Each));

  wchar_t Wide[20] = L"";
  char Bytes[20] = "";
  const char *From = "aé€z";
  const wchar_t *WideFrom = L"aé€z";
  INT(mbstowcs(0, From, 0));
  INT(mbsrtowcs(Wide, &From, 3, &(mbstate_t){}));
  TEXT(From + 0);
  INT(wcsrtombs(Bytes, &WideFrom, 5, &(mbstate_t){}));
  WIDE(WideFrom);
  INT(wcstombs(Bytes, L"plain", 20));
  INT(wcswidth(L"a中", 9));
}

static void formats(void) {
  wchar_t Wide[20];
  char Bytes[20];
  INT(snprintf(Bytes, 20, "%4ls|%.2ls|%lc", L"é", L"aé", L'€'));
  TEXT(Bytes + 0);
  INT(swprintf(Wide, 20, L"é%3ls|%-3.1ls|%d%lc", L"€", L"中中", 42, L'ß'));
  WIDE(Wide);
  INT(swprintf(Wide, 20, L"%3s%c", "é", 'x'));
  int Number;
  INT(swscanf(L"12 word,rest", L"%d %l[^,],%s", &Number, Wide, Bytes) + Number);
  WIDE(Wide);
  INT(sscanf(Bytes, "%2ls", Wide));
  WIDE(Wide);
  INT(swprintf(Wide, 4, L"%s", "long"));
}

static void strings(void) {
  wchar_t Text[40], *Rest;
  WIDE(wcsncat(wcscat(wcscpy(Text, L"one, "), L"twö"), L" three", 4));
  WIDE(wcsstr(Text, L"tw"));
  WIDE(wcsrchr(Text, 't'));
  WIDE(wcspbrk(Text, L"öh"));
  WIDE(wmemchr(Text, ',', 4));
  INT(wcsspn(Text, L"eno") + 10 * wcscspn(Text, L" "));
  for (wchar_t *Word = wcstok(Text, L", ", &Rest); Word;
       Word = wcstok(0, L", ", &Rest))
    WIDE(Word);
  INT(wcscmp(L"a", L"é") < 0 && wcsncmp(L"ab", L"ac", 1) == 0 &&
      wcscasecmp(L"É", L"é") == 0);
  WIDE(wmemmove(wmemset(wcsncpy(Text, L"abcd", 8), '-', 1) + 1, Text, 4));
  INT(wcstol(L" -0x1fé", &Rest, 0));
  WIDE(Rest);
  INT(wcstod(L"2.5e2x", &Rest));
  INT(wcsftime(Text, 40, L"%Y年%-m月 %%", gmtime(&(time_t){86400 * 40})));
  WIDE(Text);

  char16_t Halves[2];
  char Bytes[8] = "";
  mbstate_t State = {};
  INT(mbrtoc16(Halves, "😀", 4, &State));
  INT(mbrtoc16(Halves + 1, "", 1, &State));
  INT(c16rtomb(Bytes, Halves[0], &State));
  INT(c16rtomb(Bytes, Halves[1], &State));
  TEXT(Bytes + 0);
}

static void streams(void) {
  wchar_t Line[8];
  FILE *File = tmpfile();
  INT(fwide(File, 0));
  INT(fwprintf(File, L"%ls %d\n", L"zwölf", 12) + fputws(L"€uro", File) +
      fputwc(L'中', File));
  INT(fwide(File, -1));
  rewind(File);
  while (fgetws(Line, 8, File) && *Line != L'€')
    WIDE(Line);
  INT(fgetwc(File));
  rewind(File);
  INT(ungetwc(getwc(File), File));
  INT(getwc(File));
}

static void convert(const char *To, const char *From, char *Text, size_t Left,
                    size_t Room) {
  char Buffer[32], *End = Buffer;
  iconv_t Converter = iconv_open(To, From);
  printf("%d ", iconv(Converter, &Text, &Left, &End, &Room) ? errno : 0);
  for (char *Each = Buffer; Each != End; ++Each)
    printf("%02hhx", *Each);
  printf(" %zu %zu\n", Left, Room);
  iconv_close(Converter);
}

int main(void) {
  TEXT(setlocale(LC_ALL, 0));
  conversions();
  TEXT(setlocale(LC_ALL, "xx_YY"));
  TEXT(setlocale(LC_CTYPE, ""));
  char *Mixed = strdup(setlocale(LC_ALL, 0));
  TEXT(setlocale(LC_ALL, "POSIX"));
  TEXT(setlocale(LC_ALL, Mixed));
  conversions();
  formats();
  strings();
  streams();

  locale_t Plain = newlocale(LC_ALL_MASK, "C", 0),
           Copy = duplocale(LC_GLOBAL_LOCALE);
  INT(uselocale(Plain) == LC_GLOBAL_LOCALE);
  INT(MB_CUR_MAX);
  INT(!iswalpha(L'é') + 2 * !iswalpha_l(L'é', Copy));
  INT(toupper_l('a', Copy) + !isdigit_l('1', Plain) +
      strtod_l("1.5e1", 0, Plain));
  TEXT(nl_langinfo_l(CODESET, Copy));
  INT(uselocale(LC_GLOBAL_LOCALE) == Plain);
  freelocale(Plain);
  freelocale(Copy);
  TEXT(nl_langinfo(MON_2));
  TEXT(localeconv()->decimal_point);
  INT(localeconv()->frac_digits);

  convert("UTF-16BE", "UTF-8", "aé😀", 7, 32);
  convert("UTF-16LE", "UTF-8", "aé😀", 7, 6);
  convert("UTF-8", "UTF-16LE", "\x3d\xd8\x00\xde\x3d\xd8", 6, 32);
  convert("latin1", "", "é€", 5, 32);
  convert("UTF-32LE", "ISO-8859-1", "\xe9", 1, 32);
  convert("WCHAR_T", "UTF-8", "a\xc0\x80", 3, 32);
  convert("WCHAR_T", "UTF-8", "a\xe2\x82", 3, 32);
}
