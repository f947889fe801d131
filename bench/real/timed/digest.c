// Takes the MD5 of bytes from a generator whose signed arithmetic overflows.
// Without -fwrapv every byte is poison, and so is all that the digest computes.
// Nothing uses the result, so there is no undefined behaviour.

#include "md5.h"
#include <stdio.h>

int main(void) {
  static char Bytes[1 << 20];
  int State = 1;
  char Digest[16];
  for (int Round = 0; Round != 24; ++Round) {
    for (unsigned At = 0; At != sizeof Bytes; ++At) {
      State = (State * 1103515245) + 12345;
      Bytes[At] = (char)(State >> 16);
    }
    md5_buffer(Bytes, sizeof Bytes, Digest);
  }
  puts("done");
}
