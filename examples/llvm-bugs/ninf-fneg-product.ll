; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @negate), @negate returns poison in place of NaN (0xFFF8000000000000)
; on this input to @negate:
;   %x = 0.0
;   %y = inf

define double @negate(double %x, double %y) {
  %product = fmul double %x, %y
  %negated = fneg ninf double %product
  ret double %negated
}

; The test fails for as long as this is the output:
; WRONG: define double @negate(double %x, double %y) {
; WRONG-NEXT: %1 = fneg ninf double %y
; WRONG-NEXT: %negated = fmul ninf double %x, %1
; WRONG-NEXT: ret double %negated
; WRONG-NEXT: }
