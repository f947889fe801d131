; Faults are pinned on the right pass from outside, too.
; RUN: rm -rf %t && mkdir %t && cd %t
; DEFINE: %{run} = irwhy %s --opt opt %planted --max-pass-time=1
; DEFINE: %{blames} = FileCheck %s -DPASS
; RUN: %exits 1 %{run} -passes=sroa,planted-wrong-fold,gvn | %{blames}=wrong-fold
; RUN: %exits 1 %{run} -passes=sroa,planted-required-fold,gvn | %{blames}=required-fold
; RUN: %exits 1 %{run} -passes=sroa,planted-crash,gvn | %{blames}=crash
; RUN: %exits 1 %{run} -passes=sroa,planted-endless-loop,gvn | %{blames}=endless-loop
; RUN: %exits 1 %{run} -passes=sroa,planted-broken-ssa,gvn | %{blames}=broken-ssa
; CHECK: verdict: the fault is in planted-[[PASS]]
; CHECK: opt {{.*}} -passes=planted-[[PASS]] {{.*}}irwhy-out/

; The log does not tell what a pass runs for itself from what follows it.
; RUN: %exits 3 %{run} -passes=sroa,planted-nesting,gvn
; RUN: %exits 3 %{run} -passes=sroa,planted-late-crash,gvn

; RUN: %exits 2 irwhy %s --opt true 2>&1 | FileCheck %s --check-prefix=OTHER
; OTHER: names no release of LLVM
; RUN: %exits 2 irwhy %s --opt opt -passes=misspelt 2>&1 | FileCheck %s --check-prefix=MISSPELT
; MISSPELT: error[bad-usage]: {{.*}}misspelt

define i32 @mix(i32 %x, i32 %y) {
  %slot = alloca i32
  %half = lshr i32 %x, 1
  %mixed = xor i32 %half, %y
  store i32 %mixed, ptr %slot
  %r = load i32, ptr %slot
  ret i32 %r
}
