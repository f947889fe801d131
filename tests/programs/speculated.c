// LLVM runs this load of Table although it is not wanted, and it then clashes
// with `restrict`. That is no mistake of the program's.
//
// RUN: irwhy %s -O2
// RUN: clang -O2 -S -emit-llvm %s -o %t.ll && grep select %t.ll && irwhy %t.ll -O2

int Table[2];

__attribute__((noinline)) int pick(int *restrict Target, int Wanted) {
  *Target = 1;
  return Wanted ? Table[0] : 0;
}

int main(int Count, char **Words) { return pick(Table, Count > 5); }
