; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @mix), @mix returns undef in place of false
; on this input to @mix:
;   %x = undef
;   %y = false
;   %bound = true

define i1 @mix(i1 %x, i1 %y, i1 %bound) {
  %sum = add i1 %y, %x
  %less = icmp slt i1 %sum, %bound
  %mixed = xor i1 %y, %less
  ret i1 %mixed
}

; The test fails for as long as this is the output:
; WRONG: define i1 @mix(i1 %x, i1 %y, i1 %bound) {
; WRONG-NEXT: %sum = xor i1 %y, %x
; WRONG-NEXT: %1 = and i1 %sum, %bound
; WRONG-NEXT: %mixed = xor i1 %1, %x
; WRONG-NEXT: ret i1 %mixed
; WRONG-NEXT: }
