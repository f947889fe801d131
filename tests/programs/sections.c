// Functions whose addresses are put in the start-up sections run as they do natively.
//
// RUN: clang -w %s -o %t && %t one two > %t.expected
// RUN: irwhy run %s -- one two | diff %t.expected -
// RUN: irwhy run %s --cflag=-O0 -- one two | diff %t.expected -
// RUN: irwhy %s -O2 -- one two

#include <stdio.h>
#include <stdlib.h>

#define SAY(Name)                                                              \
  static void Name(void) { puts(#Name); }
#define PUT(Section, Name, ...)                                                \
  __attribute__((section(Section), used, aligned(8))) static void *Name[] = {  \
      __VA_ARGS__};

static char **Seen;
static void arguments(int Count, char **Words, char **Environment) {
  printf("%d %s %d\n", Count, Words[2], Environment != NULL);
  Seen = Words;
}

SAY(pre);
SAY(plain1);
SAY(plain2);
SAY(old1);
SAY(old2);
SAY(old3);
SAY(at150);
SAY(at300);
SAY(oldAt250);
SAY(fini1);
SAY(fini2);
SAY(finiAt150);
SAY(oldFini1);
SAY(oldFini2);
SAY(never);
SAY(registered);

PUT(".init_array", Plain, plain1, arguments, plain2);
PUT(".ctors", Old, old1, old2);
PUT(".ctors", MoreOld, old3);
PUT(".init_array.00300", At300, at300);
PUT(".init_array.00150", At150, at150);
PUT(".ctors.65285", OldAt250, oldAt250);
PUT(".preinit_array", Pre, pre);
PUT(".fini_array", Fini, fini1, fini2);
PUT(".fini_array.00150", FiniAt150, finiAt150);
PUT(".dtors", OldFini, oldFini1, oldFini2);
PUT("init_array", Other, never);

__attribute__((constructor(200))) SAY(at200);
__attribute__((constructor)) SAY(unnumbered);
__attribute__((destructor(200))) SAY(finiAt200);
__attribute__((destructor)) SAY(finiUnnumbered);

int main(int Count, char **Words) {
  atexit(registered);
  printf("main %d\n", Words == Seen);
}
