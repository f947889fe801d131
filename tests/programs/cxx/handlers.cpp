// The handlers for terminate and for a failed `new`, against a native run.
//
// RUN: clang++ -w %s -o %t
// RUN: sh -c 'for how in new uncaught none own; do %t $how; done; true' 2>&1 | grep -v Abort > %t.native
// RUN: sh -c 'for how in new uncaught none own; do irwhy run %s -- $how; done; true' > %t.said 2>&1
// RUN: grep -Fx -f %t.native %t.said | diff %t.native -
//
// The optimizer may remove an allocation that would fail.
// RUN: %exits 3 irwhy %s -O2 --inputs=1 --solver-effort=0 -- new

#include <cstdio>
#include <stdexcept>
#include <string>

struct Loud {
  ~Loud() { fputs("unwound\n", stderr); }
};

void fail() { throw std::range_error("too far"); }

int main(int, char **Words) {
  std::string How = Words[1];
  if (How == "new") {
    volatile size_t Huge = size_t(1) << 60;
    std::set_new_handler([] {
      fputs("new handler\n", stderr);
      std::set_new_handler(nullptr);
    });
    fprintf(stderr, "%p\n", new (std::nothrow) char[Huge]);
    try {
      delete[] new char[Huge];
    } catch (const std::bad_alloc &Error) {
      fprintf(stderr, "%s\n", Error.what());
    }
    return 0;
  }
  if (How == "none")
    std::terminate();
  if (How == "own") {
    static std::terminate_handler Old = std::set_terminate([] {
      fprintf(stderr, "own handler %d\n", bool(std::current_exception()));
      Old();
    });
    []() noexcept { throw 1; }();
  }
  Loud Kept;
  fail();
}
