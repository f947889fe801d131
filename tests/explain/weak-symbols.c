// Inputs outlive the machine that is rebuilt when a weak symbol goes missing.
// RUN: irwhy %s -O2 --solver-effort=0 --inputs=3000 | FileCheck %s
// CHECK: verdict: ok

__attribute__((weak)) void optional(void);
_Bool isReady(void);

int poll(_Bool *Flags, int Count) {
  int Ready = 0;
  for (int I = 0; I < (Count & 3); ++I)
    Ready += Flags[I] + isReady();
  if (optional)
    optional();
  return Ready;
}
