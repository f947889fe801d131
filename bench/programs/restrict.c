// Blurs a signal back and forth, through `restrict` pointers.

#include <stdio.h>

enum { Length = 2000, Rounds = 150 };

static int mix(const int *restrict Left, const int *restrict Right) {
  return (*Left + *Right) / 2;
}

static void blur(int *restrict To, const int *restrict From) {
  for (int Index = 1; Index != Length - 1; ++Index)
    To[Index] = (mix(&From[Index - 1], &From[Index + 1]) + From[Index]) / 2;
}

int main(void) {
  static int Even[Length], Odd[Length];
  for (int Index = 0; Index != Length; ++Index)
    Even[Index] = Index * 7919 % 1000;
  for (int Round = 0; Round != Rounds; ++Round) {
    blur(Odd, Even);
    blur(Even, Odd);
  }
  printf("%d\n", Even[Length / 2]);
  return 0;
}
