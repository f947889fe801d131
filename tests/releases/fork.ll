; RUN: rm -rf %t && mkdir %t && cd %t
; DEFINE: %{fork} = %s --opt %S/../tools/fork-opt.sh
; RUN: irwhy %{fork} -O2 | FileCheck %s --check-prefix=OK
; OK: verdict: ok

; RUN: %exits 1 irwhy %{fork} %planted -passes=sroa,planted-wrong-fold | FileCheck %s --check-prefix=WRONG
; WRONG: the fault is in planted-wrong-fold
; RUN: grep jitcc irwhy-out/fork.before-planted-wrong-fold.ll

; RUN: %exits 2 irwhy %s -O2 2>&1 | FileCheck %s --check-prefix=LINKED
; LINKED: help: {{.*}}--opt

define jitcc i32 @mix(i32 %x, i32 %y) jit_pure {
  %slot = alloca i32
  %mixed = xor i32 %x, %y
  store i32 %mixed, ptr %slot
  %r = load i32, ptr %slot
  ret i32 %r
}
