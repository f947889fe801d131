// Exceptions and longjmp that leave a function which libc has called.
//
// RUN: clang --driver-mode=g++ -w %s -o %t && %t > %t.expected
// RUN: irwhy run %s | diff %t.expected -
// RUN: irwhy explain %s -O2 | FileCheck %s
// CHECK: verdict: ok

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <search.h>

struct Noisy {
  const char *Name;
  ~Noisy() { printf("~%s\n", Name); }
};

static int Items[] = {3, 1, 2};
static jmp_buf Landing;

static int throws(const void *, const void *) {
  Noisy Local{"comparison"};
  throw 7;
}
static int jumps(const void *, const void *) { longjmp(Landing, 5); }

template <auto Inner> static int nests(const void *, const void *) {
  qsort(Items, 3, sizeof(int), Inner);
  return 0;
}
static int catches(const void *A, const void *B) try {
  return nests<throws>(A, B);
} catch (int) {
  return *(const int *)A - *(const int *)B;
}

void *operator new(size_t Size) {
  if (Size > 1000)
    throw std::bad_alloc();
  return malloc(Size);
}
void operator delete(void *Block) noexcept { free(Block); }

static void attempt(void (*Run)()) try {
  Noisy Local{"caller"};
  Run();
  puts("returned");
} catch (int Number) {
  printf("caught %d\n", Number);
} catch (const std::bad_alloc &) {
  puts("no memory");
}

int main() {
  attempt([] { qsort(Items, 3, sizeof(int), throws); });
  attempt([] { bsearch(Items, Items, 3, sizeof(int), nests<throws>); });
  attempt([] { qsort(Items, 2, sizeof(int), catches); });
  attempt([] {
    static char *volatile Block;
    Block = new char[2000];
  });
  attempt([] {
    void *Root = nullptr;
    tsearch(Items, &Root, throws);
    tsearch(Items, &Root, throws);
  });
  // More often than calls through libc may nest.
  static int Jumps;
  if (!setjmp(Landing) || ++Jumps != 200)
    qsort(Items, 3, sizeof(int), nests<jumps>);
  printf("%d jumps\n", Jumps);
}
