; RUN: opt -passes=instsimplify -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instsimplify (1st run on @round_trip), @round_trip passes -0.0 in place of 0.0 as argument 1 of @use
; on this input to @round_trip:
;   %x = 0.0

declare void @use(double)

define float @round_trip(float %x) {
  %wide = fpext nsz float %x to double
  call void @use(double %wide)
  %narrow = fptrunc double %wide to float
  ret float %narrow
}

; The test fails for as long as this is the output:
; WRONG: define float @round_trip(float %x) {
; WRONG-NEXT: %wide = fpext nsz float %x to double
; WRONG-NEXT: call void @use(double %wide)
; WRONG-NEXT: ret float %x
; WRONG-NEXT: }
