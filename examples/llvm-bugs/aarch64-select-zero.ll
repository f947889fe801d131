; RUN: llc -mtriple=aarch64-linux-gnu -O2 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @smaller returns -0.0 in place of 0.0
; on this input to @smaller:
;   %a = -0.0
;   %b = 0.0

target triple = "aarch64-unknown-linux-gnu"

define double @smaller(double %a, double %b) {
  %less = fcmp nnan olt double %a, %b
  %least = select i1 %less, double %a, double %b
  ret double %least
}

; The test fails for as long as this is the output:
; WRONG: .text
; WRONG-NEXT: .globl smaller                         // -- Begin function smaller
; WRONG-NEXT: .p2align 2
; WRONG-NEXT: .type smaller,@function
; WRONG-NEXT: smaller:                                // @smaller
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: // %bb.0:
; WRONG-NEXT: fminnm d0, d0, d1
; WRONG-NEXT: ret
; WRONG: .size smaller, .Lfunc_end0-smaller
; WRONG-NEXT: .cfi_endproc
; WRONG-NEXT: // -- End function
; WRONG-NEXT: .section ".note.GNU-stack","",@progbits
