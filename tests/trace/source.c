// RUN: %exits 2 irwhy trace %s -O2 --line %(line+6) 2>&1 | FileCheck %s --check-prefix=WHICH
// WHICH: instructions match: {{.*}}%mul in @scale
// RUN: irwhy trace %s -O2 --line %(line+4) --value mul | FileCheck %s
// CHECK: instcombine (1st run on @scale) rewrote it:
// CHECK: +  %mul = shl nsw i32 %Value, 3

int scale(int Value) { return Value * 8; }

// RUN: irwhy trace %s -O2 --line %(line+3) --value ret | FileCheck %s --check-prefix=KIND
// KIND: no pass changed it

int next(int Value) { return Value + 1; }
