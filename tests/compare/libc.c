// glibc's headers give some functions an inline body at -O1 and up.
// RUN: irwhy %s -O2 | FileCheck %s
// RUN: irwhy %s -passes='function(sroa,instcombine),elim-avail-extern' | FileCheck %s
// CHECK: verdict: ok

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

void rule(int Width) {
  for (int Column = 0; Column < Width % 8; ++Column)
    printf("%c", '=');
  puts("");
  putchar('>');
  fputs(" ", stdout);
}

int answer(const char *Text) { return tolower(getchar() & 127) + atoi(Text); }

// Once its one load is deleted, so is the declaration.
extern char *Banner;
void start(char **);
void begin(char **Words) {
  char *Unused = Banner;
  start(Words);
  Unused = Banner;
  *Words = Words[1];
}
