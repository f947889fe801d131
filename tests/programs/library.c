// The models of libc give what glibc gives, before and after the optimizer.
//
// RUN: rm -rf %t && mkdir %t && cd %t && printf '42 apples\n0x1F;2.5e1 rest\n' > in
// RUN: clang -w %s -lm -latomic -o native && env TZ=UTC ./native < in > expected && rm *.txt
// RUN: irwhy run %s < in | diff expected - && not ls made.txt
// RUN: irwhy run %s --cflag=-O0 < in | diff expected -
// RUN: irwhy run %s -D_FORTIFY_SOURCE=2 < in | diff expected -
// RUN: irwhy %s -O1 < in && irwhy %s -O3 < in && irwhy %s -Oz < in
// RUN: irwhy %s -O2 --cflag=-fno-math-errno < in

#define _GNU_SOURCE
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

static volatile double Two = 2;

static void scanning(void) {
  int Count = 0, Hex = 0, Used = 0;
  char Word[16], Rest[16];
  double Real = 0;
  printf("%d ",
         scanf("%d %15s %i;%lf %15[a-z]", &Count, Word, &Hex, &Real, Rest));
  printf("%d %s %d %g %s\n", Count, Word, Hex, Real, Rest);
  printf("%d\n", scanf("%d", &Count));

  unsigned char Small = 0;
  float Single = 0;
  printf("%d ", sscanf("12345 -.5x", "%2hhu%*d %f%n", &Small, &Single, &Used));
  printf("%d %g %d %d\n", Small, Single, Used, sscanf("abc", "%d", &Count));
  printf("%d %d\n", sscanf("", " %c", Word), sscanf("a]b%", "%[]a-b]%%", Word));
}

static void numbers(void) {
  static const char *const Texts[] = {
      " -12.5e2x", "0x1.8p1", "1e", "infinit",
      "1e999",     ".",       "0x", "-99999999999999999999"};
  for (int Index = 0; Index != 8; ++Index) {
    char *End = NULL;
    errno = 0;
    double Real = strtod(Texts[Index], &End);
    printf("%g [%s] %d, ", Real, End, errno);
    errno = 0;
    long Whole = strtol(Texts[Index], &End, 0);
    printf("%ld [%s] %d, %lu %Lg\n", Whole, End, errno,
           strtoul(Texts[Index], NULL, 10), strtold(Texts[Index], NULL));
  }
  printf("%d ", rand());
  srand(7);
  printf("%d %d %ld\n", rand(), div(rand(), 10).rem, labs(-3L * rand()));
}

static void files(void) {
  FILE *File = fopen("made.txt", "w+");
  fprintf(File, "first line\nsecond %d\n", 2);
  fseek(File, 6, SEEK_SET);
  fputs("LINE", File);
  rewind(File);
  char *Line = NULL;
  size_t Room = 0;
  while (getline(&Line, &Room, File) > 0)
    printf("%ld: %s", ftell(File), Line);
  printf("%d %d\n", feof(File), ferror(File));
  free(Line);
  fclose(File);

  rename("made.txt", "./moved.txt");
  File = fopen("made.txt", "r");
  printf("%d %s\n", File == NULL, strerror(errno));
  File = fopen("moved.txt", "a+");
  fputc('!', File);
  fseek(File, -4, SEEK_END);
  ungetc(fgetc(File) + 1, File);
  char Tail[8] = "";
  printf("%zu %s", fread(Tail, 2, 3, File), Tail);
  fclose(File);

  File = fopen("moved.txt", "a");
  printf(" %ld ", ftell(File));
  fseek(File, 100, SEEK_SET);
  fputs("", File);
  fseek(File, 0, SEEK_END);
  printf("%ld %d\n", ftell(File), fopen("no/such/folder", "w") == NULL);
  FILE *Real = stdout;
  stdout = fopen("/dev/null", "w");
  puts("unseen");
  stdout = Real;
}

static int byLength(const void *A, const void *B) {
  return (int)strlen(*(char *const *)A) - (int)strlen(*(char *const *)B);
}

static void text(void) {
  char Sentence[] = "It was,, 1 fine day for Tea";
  char *Words[8], *Rest = NULL, *Key = "abcd";
  int Count = 0;
  for (char *Word = strtok_r(Sentence, " ,", &Rest); Word;
       Word = strtok_r(NULL, " ,", &Rest))
    Words[Count++] = Word;
  qsort((void *)Words, Count, sizeof(*Words), byLength);
  for (int Index = 0; Index != Count; ++Index)
    printf("%c%s%d%d ", toupper(*Words[Index]), Words[Index] + 1,
           !!isdigit(*Words[Index]), !!(isupper)(*Words[Index]));
  puts(*(char **)bsearch((void *)&Key, (void *)Words, Count, sizeof(*Words),
                         byLength));
  printf("%zu\n", wcslen(Two > 1 ? L"wide" : L""));

  char Date[64];
  struct tm Partial;
  Partial.tm_hour = 7;
  strftime(Date, sizeof(Date), "%H", &Partial);
  puts(strstr(Date, "7"));
  time_t When = 951782400;
  strftime(Date, sizeof(Date), "%a %F %T %j", gmtime(&When));
  printf("%s %ld %d\n", Date, (long)mktime(localtime(&When)),
         time(NULL) > When && clock() >= 0);
}

static void mathematics(void) {
  int Exponent = 0;
  double Whole = 0, Fraction = frexp(Two * 5, &Exponent);
  printf("%g %d %g ", Fraction, Exponent, modf(-Two * 1.25, &Whole));
  printf("%g %.12f %.5f %g %g %ld\n", Whole, sin(Two) + atan2(1, Two),
         (double)expf((float)Two), pow(2, Two + 1), fmod(7.5, Two),
         lround(Two + 0.5));
  printf("%.17Lf %Lg %d\n", sqrtl(Two), fmal(Two, 1.0L / 3, 1),
         (int)((__float128)Two / 3 * 300));
  double complex Quotient = (Two + I) / (3 - (Two * I)),
                 Product = (INFINITY + (NAN * I)) * (Two + I);
  printf("%g %g %d\n", creal(Quotient), cimag(Quotient),
         isinf(creal(Product)) != 0);
  float Samples[64], Largest = 0;
  for (int Index = 0; Index != 64; ++Index)
    Samples[Index] = (float)Two * (float)(Index * 37 % 64);
  for (int Index = 0; Index != 64; ++Index)
    Largest = fmaxf(Largest, Samples[Index]);
  printf("%g\n", Largest);
  errno = 0;
  printf("%d", isnan(log(-Two)) != 0);
#if !__NO_MATH_ERRNO__
  printf(" %d", errno == EDOM);
#endif
}

static jmp_buf Target;

static void descend(int Depth) {
  if (Depth == 0)
    longjmp(Target, 0);
  descend(Depth - 1);
}

static void jumping(void) {
  volatile int Tries = 0;
  int Unchanged = (int)Two, Value = setjmp(Target);
  printf("\n%d %d %d", Value, Tries, Unchanged);
  if (++Tries < 3)
    descend(Tries);
}

struct Wide {
  long Parts[3];
};

static void atomics(void) {
  static _Atomic struct Wide Shared;
  static atomic_int Counter;
  struct Wide Expected = {{1}}, Wanted = {{4, 5, 6}};
  while (!atomic_compare_exchange_strong(&Shared, &Expected, Wanted))
    atomic_fetch_add(&Counter, 1);
  struct Wide Seen = Shared;
  printf("\n%d %ld\n", Counter, Seen.Parts[2]);
}

int main(void) {
  scanning();
  numbers();
  files();
  text();
  mathematics();
  jumping();
  atomics();
  return 0;
}
