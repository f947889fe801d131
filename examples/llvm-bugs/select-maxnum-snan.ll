; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @clamp), @clamp returns NaN (0xFFE00000) in place of 0.0
; on this input to @clamp:
;   %x = NaN (0xFFA00000)

define float @clamp(float %x) {
  %positive = fcmp oge float %x, 0.0
  %r = select nnan nsz i1 %positive, float %x, float 0.0
  ret float %r
}

; The test fails for as long as this is the output:
; WRONG: define float @clamp(float %x) {
; WRONG-NEXT: %r = call nsz float @llvm.maxnum.f32(float %x, float 0.000000e+00)
; WRONG-NEXT: ret float %r
; WRONG-NEXT: }
; WRONG: attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
