// Null tests that come too late, and those that the compiler adds.

// RUN: irwhy %s -O2 --inputs=50 > %t
// RUN: FileCheck %s --implicit-check-not=removed-check < %t

// RUN: irwhy %s -O2 --inputs=5 --solver-effort=0 -fno-delete-null-pointer-checks > %t
// RUN: FileCheck %s --check-prefix=KEPT --implicit-check-not='test for null' < %t

// Without debug info, clang's own null tests look like the user's.
// RUN: %emit-ir %s -o %t.ll
// RUN: irwhy %t.ll -O2 --inputs=5 --solver-effort=0 > %t
// RUN: FileCheck %s --check-prefix=KEPT --implicit-check-not='test for null' < %t
// KEPT: verdict: ok

// With it, they are told apart even where the source is gone.
// RUN: cp %s %t.cpp && %emit-ir -g %t.cpp -o %t.ll && rm %t.cpp
// RUN: irwhy %t.ll -O2 --inputs=5 --solver-effort=0 | grep 'test for null' | count 6

#include <string.h>

struct Base {
  int id;
};
struct Node {
  Node *next;
  int value;
  int get();
  void visit();
};
struct Both : Base, Node {};

int stored(Node *n) {
  n->next->value = 1;
  // CHECK: warning[removed-check]: {{.*}} a pointer that is dereferenced is not null
  // CHECK-NEXT: null.cpp:[[@LINE+3]]:
  // CHECK: n->next->value = 1;
  // CHECK-NEXT: the assumption comes from here
  if (n->next == nullptr)
    return -1;
  return 0;
}

int copied(char *to, const char *from) {
  memcpy(to, from, 8);
  // CHECK: warning[removed-check]
  // CHECK-NEXT: null.cpp:[[@LINE+2]]:
  // CHECK: from = null
  if (!from)
    return -1;
  return 0;
}

int guarded(Node *n, Node *other, bool deep) {
  n->visit();
  if (deep)
    other->visit();
  // CHECK: warning[removed-check]
  // CHECK-NEXT: null.cpp:[[@LINE+1]]:8,
  if (!n || !other)
    return -1;
  return n->get();
}

int called(Node *n) {
  n->visit();
  // CHECK: warning[removed-check]
  // CHECK-NEXT: null.cpp:[[@LINE+1]]:
  return n != nullptr;
}

// CHECK: warning[removed-check]
// CHECK-NEXT: null.cpp:[[@LINE+2]]:
// CHECK: such as: this = null
int Node::get() { return this == nullptr ? 0 : value; }

// CHECK: warning[removed-check]
// CHECK-NEXT: null.cpp:[[@LINE+2]]:
// CHECK: such as: r = null
bool is_bound(int &r) { return &r != nullptr; }

void deleted(Node *n) {
  n->visit();
  delete n;
}

Node *converted(Both *b) {
  b->id = 1;
  return b;
}

Node *made() {
  Node *n = new Node;
  n->value = 1;
  if (!n)
    return nullptr;
  return n;
}

// A template's test counts only if no instance needs it, and then once.
template <typename T> bool sometimes(T a) { return a + 1 < a; }
// CHECK: warning[removed-check]
// CHECK-NEXT: null.cpp:[[@LINE+1]]:
template <typename T> bool always(T a) { return a + 1 < a; }

int instances(int i, unsigned u, long l) {
  return sometimes(i) + sometimes(u) + always(i) + always(l);
}

// CHECK: verdict: ok
