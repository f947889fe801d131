// Nested loops, a switch, recursion, floats, atomics and libc, for hunt.py.

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Size = 12 };

struct Point {
  int X, Y;
  double Weight;
};

static int Grid[Size][Size];
static const char *const Names[] = {"north", "east", "south", "west"};
static atomic_int Visits;

static unsigned greatestDivisor(unsigned A, unsigned B) {
  return B == 0 ? A : greatestDivisor(B, A % B);
}

static struct Point step(struct Point From, int Direction) {
  atomic_fetch_add(&Visits, 1);
  switch (Direction) {
  case 0:
    ++From.Y;
    break;
  case 1:
    ++From.X;
    break;
  case 2:
    --From.Y;
    break;
  default:
    --From.X;
    From.Weight = sqrt(From.Weight + 4);
  }
  return From;
}

void scale(int *restrict To, const int *From, int Count, int Factor) {
  for (int Index = 0; Index < Count; ++Index)
    To[Index] = Factor ? From[Index] * Factor : From[Index] / 3;
}

int countBits(unsigned Bits) {
  int Count = 0;
  for (; Bits; Bits &= Bits - 1)
    ++Count;
  return Count;
}

int main(int Count, char **Arguments) {
  for (int Column = 0; Column < Size; ++Column)
    for (int Row = 0; Row < Size; ++Row)
      Grid[Row][Column] = (Row * 7) + Column + Count;

  int *Scaled = malloc(sizeof Grid[0]);
  if (!Scaled || !Arguments)
    return 1;
  struct Point At = {0, 0, 5};
  for (int Row = 1; Row < Size; ++Row) {
    scale(Scaled, Grid[Row], Size, Row % 3);
    if (memcmp(Scaled, Grid[Row], 8) == 0)
      continue;
    int Direction = countBits(greatestDivisor(Scaled[Row], 360)) % 4;
    At = step(At, Direction);
    printf("%s %zu\n", Names[Direction], strlen(Names[Direction]));
  }
  free(Scaled);
  printf("%d %d %.3f %d\n", At.X, At.Y, At.Weight, atomic_load(&Visits));
}
