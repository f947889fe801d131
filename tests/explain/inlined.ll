; The optimized program never runs the body that an inlined function keeps.
; RUN: %exits 1 irwhy %s %planted -passes='always-inline,function(instsimplify,planted-wrong-fold)' | FileCheck %s
; CHECK: on this input to @mix
; CHECK: verdict: the fault is in planted-wrong-fold
; RUN: irwhy %s -passes='always-inline,function(instsimplify)'

define i32 @mix(i32 %x, i32 %y) alwaysinline {
  %r = xor i32 %x, %y
  ret i32 %r
}

define i32 @main() {
  %r = call i32 @mix(i32 6, i32 6)
  ret i32 %r
}
