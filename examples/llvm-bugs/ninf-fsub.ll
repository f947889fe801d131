; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @subtract), @subtract returns poison in place of NaN (0x7FF8000000000000)
; on this input to @subtract:
;   %x = inf
;   %y = inf

define double @subtract(double %x, double %y) {
  %inner = fsub double %x, %y
  %outer = fsub ninf double 0.0, %inner
  ret double %outer
}

; The test fails for as long as this is the output:
; WRONG: define double @subtract(double %x, double %y) {
; WRONG-NEXT: %1 = fsub ninf double %y, %x
; WRONG-NEXT: %outer = fadd ninf double %1, 0.000000e+00
; WRONG-NEXT: ret double %outer
; WRONG-NEXT: }
