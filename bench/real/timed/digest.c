// Takes the MD5 of bytes from a generator whose signed arithmetic overflows.
// Without -fwrapv every byte is poison, and so is all that MD5 computes. That
// is undefined behaviour only if the digest is printed.
//
// Usage: digest MEGABYTES [print]

#include "md5.h"
#include <stdio.h>
#include <stdlib.h>

int main(int Count, char **Words) {
  static char Bytes[1 << 20];
  int State = 1;
  unsigned char Digest[16] = {0};
  for (int Left = atoi(Words[1]); Left != 0; --Left) {
    for (unsigned At = 0; At != sizeof Bytes; ++At) {
      State = (State * 1103515245) + 12345;
      Bytes[At] = (char)(State >> 16);
    }
    md5_buffer(Bytes, sizeof Bytes, Digest);
  }
  if (Count > 2)
    printf("%02x%02x\n", Digest[0], Digest[1]);
}
