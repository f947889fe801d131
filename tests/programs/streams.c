// Streams over descriptors and over memory, against a native run.
//
// RUN: rm -rf %t && mkdir -p %t/native %t/ours && clang -w %s -o %t/program
// RUN: cd %t/native && ../program > ../expected < /dev/null
// RUN: cd %t/ours && irwhy run %s | diff ../expected -
// RUN: irwhy %s -O2 | grep "verdict: ok" && rmdir %t/ours

#include "show.h"

static char Text[32];

/// At -O2 these are glibc's inline functions, which look inside the FILE.
static void unlocked(void) {
  FILE *File = tmpfile();
  putc_unlocked('a', File);
  putc_unlocked('b', File);
  rewind(File);
  for (int Byte; (Byte = getc_unlocked(File)) != EOF;)
    putchar_unlocked(Byte);
  SHOW(feof_unlocked(File) * 10 + ferror_unlocked(File));
}

static void shared(void) {
  FILE *Writer = fopen("log", "w"), *Reader = fopen("log", "r");
  fputs("12 ", Writer);
  fflush(Writer);
  int Number;
  SHOW(fscanf(Reader, "%d", &Number) + Number);
  SHOW(ftell(Reader));
  SHOW(fflush(Reader) + lseek(fileno(Reader), 0, SEEK_CUR));
  SHOW(fread(Text, 1, 9, Reader));
  fputs("more", Writer);
  fflush(Writer);
  SHOW(getc(Reader));
  clearerr(Reader);
  SHOW(getc(Reader));
  SHOW(fputc('x', Reader));
  SHOW(ferror(Reader));
  SHOW(fdopen(fileno(Reader), "w"));
}

/// As googletest captures what a test prints.
static void capture(void) {
  fflush(stdout);
  int Saved = dup(1), File = creat("captured", 0600);
  dup2(File, 1);
  printf("hidden");
  fflush(stdout);
  dup2(Saved, 1);
  freopen("captured", "r", stdin);
  printf("%d [%s]\n", fileno(stdin), fgets(Text, sizeof Text, stdin));
}

static void memory(void) {
  int First, Second;
  FILE *File = fmemopen("3 4 rest", 3, "r");
  SHOW(fscanf(File, "%d %d", &First, &Second) + First * Second);
  SHOW(fileno(File));
  SHOW(fseek(File, 4, SEEK_SET));
  fclose(File);

  strcpy(Text, "old");
  File = fmemopen(Text, sizeof Text, "a");
  fprintf(File, " and %s", "new");
  SHOW(ftell(File) + fclose(File));
  puts(Text);
  File = fmemopen(Text, 4, "w");
  fputs("full", File);
  fclose(File);
  puts(Text);
  File = fmemopen(NULL, 9, "w+");
  fputs("own", File);
  rewind(File);
  puts(fgets(Text, sizeof Text, File));
  fclose(File);

  char *Grown;
  size_t Size;
  File = open_memstream(&Grown, &Size);
  fprintf(File, "%9000d", 1);
  SHOW(fflush(File) + Size + strlen(Grown));
  fseek(File, 0, SEEK_SET);
  fputs("short", File);
  SHOW(fclose(File) + Size);
  puts(Grown);
  free(Grown);
}

int main(void) {
  unlocked();
  shared();
  capture();
  memory();
}
