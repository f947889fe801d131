; RUN: opt -passes=normalize -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after normalize (1st run on @keep), @keep returns poison in place of 0
; on this input to @keep:
;   %x = 0

define i32 @keep(i32 %x) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot
  %kept = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %kept
}

; The test fails for as long as this is the output:
; WRONG: define i32 @keep(i32 %a0) {
; WRONG: %"vl55293(1)" = alloca i32, align 4
; WRONG-NEXT: call void @llvm.lifetime.start.p0(ptr %"vl55293(1)")
; WRONG-NEXT: store i32 %a0, ptr %"vl55293(1)", align 4
; WRONG-NEXT: call void @llvm.lifetime.end.p0(ptr %"vl55293(1)")
; WRONG-NEXT: %"op15150(vl55293)" = load i32, ptr %"vl55293(1)", align 4
; WRONG-NEXT: ret i32 %"op15150(vl55293)"
; WRONG-NEXT: }
