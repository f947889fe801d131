// Prints "too large" at -O0, and a negative size at -O2.

#include <stdio.h>
#include <stdlib.h>

static int addHeader(int Size) {
  int Total = Size + 100;
  if (Total < Size)
    return 0;
  return Total;
}

int main(int Count, char **Words) {
  int Total = Count == 2 ? addHeader(atoi(Words[1])) : 0;
  if (Total == 0)
    puts("too large");
  else
    printf("%d bytes\n", Total);
}
