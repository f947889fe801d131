// Every form of new and delete ends in the program's own, and the library's
// start-up calls neither.
//
// RUN: irwhy run %s && irwhy %s -O2

#include <cstdlib>
#include <iostream>

static int Made = 0, Freed = 0;
static int *volatile Kept;

void *operator new(size_t Size) {
  ++Made;
  return static_cast<char *>(std::malloc(Size + 16)) + 16;
}

void operator delete(void *Block) noexcept {
  ++Freed;
  std::free(static_cast<char *>(Block) - 16);
}

int main() {
  Kept = new int;
  delete Kept;
  Kept = new (std::nothrow) int[3];
  delete[] Kept;
  std::cout << '\n';
  return Made == 2 && Freed == 2 ? 0 : 1;
}
