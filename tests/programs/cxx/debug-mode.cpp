// libstdc++'s own checks pass on a correct program, and abort a wrong one.
//
// RUN: irwhy run %s -D_GLIBCXX_DEBUG 2>&1 | FileCheck %s --implicit-check-not=failed
// RUN: %exits 134 irwhy run %s -D_GLIBCXX_DEBUG -- stale 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: %exits 134 irwhy run %s -D_GLIBCXX_ASSERTIONS -- past end 2>&1 | FileCheck %s --check-prefix=INDEX
// CHECK: 3 1 2 7
// STALE: operator*() {{.*}} a check of the debug mode failed
// INDEX: Assertion '__n < this->size()' failed

#include <algorithm>
#include <cstdio>
#include <list>
#include <unordered_set>
#include <vector>

int main(int Count, char **) {
  std::vector<int> Numbers = {3, 1, 2}, Other;
  auto First = Numbers.begin();
  Numbers.swap(Other);
  if (Count == 2)
    Other.reserve(100);
  int Third = Other[Count == 3 ? 3 : 2], Front = *First;
  std::sort(First, Other.end());

  std::list<int> From = {7}, To;
  auto Moved = From.cbegin();
  To.splice(To.end(), From);
  std::unordered_set<int> Set = {1};
  auto InBucket = Set.begin(Set.bucket(1));
  std::unordered_set<int> Taken = std::move(Set);
  printf("%d %d %d %d\n", Front, *InBucket, Third, *Moved);
}
