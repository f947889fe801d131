; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @negate), @negate returns poison in place of -0.0
; on this input to @negate:
;   %x = 0.0

define double @negate(double %x) {
  %zero = fdiv double %x, 0x7FF0000000000000
  %negated = fneg ninf double %zero
  ret double %negated
}

; The test fails for as long as this is the output:
; WRONG: define double @negate(double %x) {
; WRONG-NEXT: ret double poison
; WRONG-NEXT: }
