; RUN: llc -mtriple=aarch64-linux-gnu -O2 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @negated returns 0.0 in place of -0.0
; on this input to @negated:
;   %a = 0.0
;   %b = 0.0
;   %c = -0.0

target triple = "aarch64-unknown-linux-gnu"

define double @negated(double %a, double %b, double %c) {
  %sum = call double @llvm.fma.f64(double %a, double %b, double %c)
  %result = fneg double %sum
  ret double %result
}

; The test fails for as long as this is the output:
; WRONG: fnmadd d0, d0, d1, d2
; WRONG-NEXT: ret
