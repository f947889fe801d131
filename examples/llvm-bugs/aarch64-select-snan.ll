; RUN: llc -mtriple=aarch64-linux-gnu -O2 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @at_most_two returns NaN (0xFFFC000000000000) in place of 2.0
; on this input to @at_most_two:
;   %x = NaN (0xFFF4000000000000)

target triple = "aarch64-linux-gnu"

define double @at_most_two(double %x) {
  %above = fcmp uge double %x, 2.0
  %clamped = select i1 %above, double 2.0, double %x
  ret double %clamped
}

; The test fails for as long as this is the output:
; WRONG: .text
; WRONG-NEXT: .globl at_most_two                     // -- Begin function at_most_two
; WRONG-NEXT: .p2align 2
; WRONG-NEXT: .type at_most_two,@function
; WRONG-NEXT: at_most_two:                            // @at_most_two
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: // %bb.0:
; WRONG-NEXT: fmov d1, #2.00000000
; WRONG-NEXT: fminnm d0, d0, d1
; WRONG-NEXT: ret
; WRONG: .size at_most_two, .Lfunc_end0-at_most_two
; WRONG-NEXT: .cfi_endproc
; WRONG-NEXT: // -- End function
; WRONG-NEXT: .section ".note.GNU-stack","",@progbits
