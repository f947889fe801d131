// printf and scanf give what glibc gives, on formats and texts drawn at random.
//
// RUN: clang -w %s -o %t && %t > %t.expected
// RUN: irwhy run %s | diff %t.expected -

#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#ifndef ROUNDS
#define ROUNDS 3000
#endif
#define PICK(...)                                                              \
  ({                                                                           \
    static const char *const All[] = {__VA_ARGS__};                            \
    All[rand() % (sizeof(All) / sizeof(*All))];                                \
  })

static void printOne(void) {
  char Format[40];
  const char *Kind =
      PICK("d", "hhi", "hu", "lo", "llx", "qd", "Lu", "Zd", "zX", "jd", "td",
           "b", "hB", "lb", "f", "le", "Lg", "llf", "qe", "a", "s", "hs", "c",
           "ls", "S", "lc", "C", "p", "m");
  char Last = Kind[strlen(Kind) - 1];
  // glibc takes only 32 bits for these two if the argument is numbered.
  const char *Position =
      !strcmp(Kind, "qd") || !strcmp(Kind, "Lu") ? "" : PICK("", "", "1$");
  snprintf(Format, sizeof(Format), "[%%%s%s%s%s%s%s]", Position,
           PICK("", "-", "+", " ", "'", "I"),
           Last == 'm' ? "" : PICK("", "0", "#", "#0"), PICK("", "1", "12"),
           PICK("", "", ".", ".3", ".9"), Kind);
  long Number = rand() % 4 ? (rand() - RAND_MAX / 2) * 37L : 0;
  fputs(Format, stdout);
  errno = ENOENT;
  if (strchr("fega", Last) && strchr("Lq", Kind[0]) || !strcmp(Kind, "llf"))
    printf(Format, Number / 7.0L);
  else if (strchr("fega", Last))
    printf(Format, Number / 7.0);
  else if (Last == 'S' || !strcmp(Kind, "ls"))
    printf(Format, L"wide text");
  else if (Last == 's')
    printf(Format, Number ? "some text" : NULL);
  else if (Last == 'c' || Last == 'C')
    printf(Format, 'a' + rand() % 26);
  else
    printf(Format, Number);
  putchar('\n');
}

static void scanOne(void) {
  char Text[100] = "", Format[40];
  for (int Left = rand() % 5; Left != 0; --Left)
    strcat(Text, PICK("0", "0x", "1", "79", "-", "+", ".", "e", "E-", "p", "a",
                      "f", "in", "inf", "inity", "na", "nan", " ", "z", "%",
                      "(nil)", "99999999999999999999"));
  snprintf(Format, sizeof(Format), "%s%%%s%s%s%s", PICK("", "", "", " ", "1"),
           PICK("", "", "*", "'"), PICK("", "", "", "1", "2", "3", "5"),
           PICK("d", "i", "lu", "hx", "hho", "qd", "p", "f", "lg", "La", "s",
                "c", "[0-9a]", "[^e]", "[z-a]"),
           PICK("", "", "%%", "z", "%*d"));
  // Newer releases of glibc read on into the payload of a NaN.
  if (strstr(Text, "nan("))
    return;
  long long Into[16] = {0};
  FILE *File = tmpfile();
  fputs(Text, File);
  rewind(File);
  errno = 0;
  int Count = fscanf(File, Format, Into), Error = errno;
  // glibc forgets ERANGE if it tries twice to read past the end.
  printf("[%s] [%s] %d %llx %hx at %ld %d %d\n", Text, Format, Count, Into[0],
         (short)Into[1], ftell(File), feof(File), feof(File) ? 0 : Error);
  fclose(File);
}

int main(void) {
  for (int Round = 0; Round != ROUNDS; ++Round) {
    printOne();
    scanOne();
  }

  printf("%2$s %1$*3$d %2$.*3$s\n", 7, "named", 3);
  char *Made = NULL, *Letters = NULL;
  int First = 0, Second = 0;
  printf("%d ", sscanf("word abc1", "%ms %m[a-z]", &Made, &Letters));
  printf("%d ", sscanf("1 2", "%2$d %1$d", &First, &Second));
  printf("%s %s %d %d\n", Made, Letters, First, Second);
  free(Made);
  free(Letters);
}
