// The generators of <stdlib.h> other than rand. They give glibc's numbers.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/// POSIX fixes these for the functions that end in 48.
constexpr uint64_t DefaultMultiplier = 0x5DEECE66D, DefaultAddend = 0xB;

static uint64_t Multiplier = DefaultMultiplier, Addend = DefaultAddend;
static unsigned short Shared[3];

static uint64_t join(const unsigned short Parts[3]) {
  return Parts[0] | (uint64_t)Parts[1] << 16 | (uint64_t)Parts[2] << 32;
}

static uint64_t advance(unsigned short State[3]) {
  uint64_t Next = (join(State) * Multiplier) + Addend;
  for (int Index = 0; Index != 3; ++Index)
    State[Index] = Next >> (16 * Index);
  return join(State);
}

double erand48(unsigned short State[3]) {
  return (double)advance(State) * 0x1p-48;
}
long nrand48(unsigned short State[3]) { return (long)(advance(State) >> 17); }
long jrand48(unsigned short State[3]) {
  return (int32_t)(advance(State) >> 16);
}
double drand48() { return erand48(Shared); }
long lrand48() { return nrand48(Shared); }
long mrand48() { return jrand48(Shared); }

unsigned short *seed48(unsigned short Seed[3]) {
  static unsigned short Previous[3];
  unsigned short New[] = {Seed[0], Seed[1], Seed[2]};
  memcpy(Previous, Shared, sizeof Shared);
  memcpy(Shared, New, sizeof Shared);
  Multiplier = DefaultMultiplier;
  Addend = DefaultAddend;
  return Previous;
}

void srand48(long Seed) {
  seed48((unsigned short[]){0x330E, Seed, Seed >> 16});
}

void lcong48(unsigned short Parameters[7]) {
  memcpy(Shared, Parameters, sizeof Shared);
  Multiplier = join(Parameters + 3);
  Addend = Parameters[6];
}

/// Joins 11, 10 and 10 bits from three steps of the C standard's example.
int rand_r(unsigned *Seed) {
  unsigned Result = 0;
  for (int Step = 0; Step != 3; ++Step) {
    *Seed = (*Seed * 1103515245) + 12345;
    Result = Result << 10 ^ (*Seed >> 16) % (Step == 0 ? 2048 : 1024);
  }
  return (int)Result;
}
