// Every path returns a value, though they meet in the block that ends a scope.
// RUN: irwhy check %s | FileCheck %s --implicit-check-not=warning[
// CHECK: warning[uninitialized-load]: `Found`
// CHECK: 0 errors and 1 warning

int find(const int *Items, int Count, int Key) {
  int End = Count;
  for (int Index = 0; Index < End; ++Index)
    if (Items[Index] == Key)
      return Index;
  return -1;
}

int unset(bool Has) {
  int Found;
  if (Has)
    Found = 1;
  return Found;
}
