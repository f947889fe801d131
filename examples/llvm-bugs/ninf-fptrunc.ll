; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @scale), @scale returns poison in place of inf
; on this input to @scale:
;   %x = 263.0

define half @scale(half %x) {
  %wide = fpext half %x to double
  %product = fmul ninf double %wide, 263.0
  %result = fptrunc double %product to half
  ret half %result
}

; The test fails for as long as this is the output:
; WRONG: define half @scale(half %x) {
; WRONG-NEXT: %result = fmul ninf half %x, 0xH5C1C
; WRONG-NEXT: ret half %result
; WRONG-NEXT: }
