// Copies five characters, and leaves no room for the zero that ends them.

#include <string.h>

int main(void) {
  char Word[5];
  memcpy(Word, "hello", sizeof Word);
  return strlen(Word) != sizeof Word;
}
