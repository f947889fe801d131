// A correct program prints what its native build prints, before and after the
// optimizer, and draws no accusation.
//
// DEFINE: %{same} = irwhy run %t.ll | diff %t.native -
// RUN: clang -w %s -o %t && %t > %t.native
// RUN: clang -w -g -S -emit-llvm %s -o %t.ll && %{same}
// RUN: %emit-ir %s -o %t.ll && %{same}
// RUN: irwhy %t.ll -O1 && irwhy %t.ll -O3 && irwhy %t.ll -Oz
// RUN: opt -O3 -S %t.ll -o %t.ll && %{same}

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Small {
  char Tag;
  double Weight;
};

struct Large {
  long Items[5];
};

struct Aligned {
  _Alignas(16) long First;
  long Second;
};

static volatile int Five = 5;

static double total(const char *Kinds, ...) {
  va_list List, Copy;
  va_start(List, Kinds);
  va_copy(Copy, List);
  double Sum = va_arg(Copy, int);
  for (; *Kinds; ++Kinds) {
    if (*Kinds == 'i')
      Sum += va_arg(List, int);
    else if (*Kinds == 'd')
      Sum += va_arg(List, double);
    else if (*Kinds == 'e')
      Sum += va_arg(List, long double);
    else if (*Kinds == 'a')
      Sum += va_arg(List, struct Aligned).Second;
    else if (*Kinds == 's')
      Sum += va_arg(List, struct Small).Weight;
    else
      Sum += va_arg(List, struct Large).Items[4];
  }
  va_end(Copy);
  va_end(List);
  return Sum;
}

static void say(const char *Format, ...) {
  va_list List;
  va_start(List, Format);
  vprintf(Format, List);
  va_end(List);
}

static void formats(void) {
  char Buffer[8];
  int Written;
  say("%5d|%-5d|%05d|%+d|%x|%#o|%lu|%hhd|%%\n", 1, 2, 3, 4, 255, 8, -1UL, 300);
  printf("%.2f|%10.3e|%g|%a|%Lf\n", 2.5, 1e10, 1e-5, 1.0, 0.5L);
  printf("%*s|%-4c|%.*s|%n%p\n", -4, "ab", 'c', 1, "xy", &Written, NULL);
  printf("%d %s %d\n", snprintf(Buffer, 4, "%d", 123456), Buffer, Written);
}

static void strings(void) {
  char Text[32] = "one, two";
  strncat(strcat(Text, ",,"), "three!", Five);
  char *Copy = strdup(Text);
  for (char *Word = strtok(Text, ", "); Word; Word = strtok(NULL, ", "))
    printf("%s %zu %d\n", Word, strlen(Word), strcmp(Word, "three") < 0);
  printf("%s|%s|%s|%zu|%d\n", strchr(Copy, 't'), strrchr(Copy, 't'),
         strstr(Copy, "wo"), strcspn(Copy, "w"), atoi(" -12x"));
  char *End;
  long Number = strtol(Five == 5 ? " 0x1fg" : "", &End, 0);
  printf("%ld %s %ld %lu\n", Number, End, strtol(Copy, NULL, 6 * Five),
         strtoul("-99999999999999999999", NULL, 2 * Five));
  Copy = realloc(Copy, 100);
  memmove(Copy + 1, Copy, Five);
  strncpy(Text, Copy, sizeof Text);
  printf("%s %d %d\n", Text, !memcmp(Text, Copy, Five), Text[31]);
  free(Copy);
}

static void numbers(void) {
  struct {
    int Low : 3;
    unsigned High : 9;
  } Bits;
  Bits.Low = -2;
  Bits.High = 100 * Five;
  unsigned __int128 Wide = (unsigned __int128)-1 / Five;
  typedef float Four __attribute__((vector_size(16)));
  Four Lanes = {1, 2, 3, Five};
  Lanes = Lanes * __builtin_shufflevector(Lanes, Lanes, 3, 2, 1, 0);
  int Product;
  int Wrapped = __builtin_mul_overflow(INT32_MAX, Five, &Product);
  printf("%d %u %llx %g %d %d %d\n", Bits.Low, Bits.High,
         (unsigned long long)(Wide >> 70), Lanes[0] + Lanes[Five - 3], Wrapped,
         Product, __builtin_popcount(Product));
}

static void loops(void) {
  int Count = 20 * Five, Table[Count], Sum = 0, Most = 0;
  for (int I = 0; I < Count; ++I)
    Table[I] = I * I % 37;
  for (int I = 0; I < Count; ++I) {
    Sum += Table[I];
    Most = Table[I] > Most ? Table[I] : Most;
  }
  static void *const Labels[] = {&&even, &&odd};
  goto *Labels[Sum & 1];
even:
  Most = -Most;
odd:
  printf("%d %d\n", Sum, Most);
}

static const char *name(int Number) {
  switch (Number) {
  case 2:
    return "two";
  case 3:
    return "three";
  case 4:
    return "four";
  case 5:
    return "five";
  default:
    return "many";
  }
}

int main(void) {
  void (*const Parts[])(void) = {formats, strings, numbers, loops};
  for (int I = 0; I < Five - 1; ++I)
    Parts[I]();
  struct Small Small = {'s', 0.25};
  struct Aligned Aligned = {6, 7};
  struct Large Large = {{1, 2, 3, 4, 5}};
  printf("%g %s\n",
         total("iadeslaii", 1, Aligned, 2.5, 4.0L, Small, Large, Aligned, 8, 9),
         name(Five));
}
