// A mistake that shows inside the library is reported at the program's call,
// and the library keeps no pointer from being checked.
//
// RUN: %exits 1 irwhy run %s -DROOM=9 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: irwhy explain %s -DROOM=4 -passes=sroa --inputs=1 --solver-effort=0 | FileCheck %s --implicit-check-not='fully checked'
// CHECK: verdict: ok

#include <iostream>
#include <sstream>

int main() {
  char Word[4];
  // WRONG: error[out-of-bounds]: the store writes 1 byte at offset 4 of `Word`
  // WRONG-NEXT: checked.cpp:[[@LINE+1]]
  std::istringstream("too long").getline(Word, ROOM);
  std::cout << Word << 1.5 << 2 << std::endl;
}
