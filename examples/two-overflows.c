// Two signed overflows. Only one of them changes what -O2 prints.

#include <limits.h>
#include <stdio.h>

static int checksum(const char *Text) {
  int Sum = 0;
  for (; *Text; ++Text)
    Sum = (Sum * 1000) ^ *Text;
  return Sum;
}

static const char *admit(int Used, int Wanted) {
  return Used + Wanted < Used ? "refused" : "admitted";
}

int main(int Count, char **Words) {
  printf("%d\n", checksum("request"));
  puts(admit(INT_MAX - Count, 8));
}
