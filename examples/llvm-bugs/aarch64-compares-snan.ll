; RUN: llc -mtriple=aarch64-linux-gnu -O2 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @below_either returns false in place of true
; on this input to @below_either:
;   %x = 0.0
;   %bound = NaN (0x7FA00000)

target triple = "aarch64-linux-gnu"

define i1 @below_either(float %x, float %bound) {
  %first = fcmp ole float %x, %bound
  %second = fcmp ole float %x, 2.0
  %either = or i1 %first, %second
  ret i1 %either
}

; The test fails for as long as this is the output:
; WRONG: .text
; WRONG-NEXT: .globl below_either                    // -- Begin function below_either
; WRONG-NEXT: .p2align 2
; WRONG-NEXT: .type below_either,@function
; WRONG-NEXT: below_either:                           // @below_either
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: // %bb.0:
; WRONG-NEXT: fmov s2, #2.00000000
; WRONG-NEXT: fmaxnm s1, s1, s2
; WRONG-NEXT: fcmp s1, s0
; WRONG-NEXT: cset w0, ge
; WRONG-NEXT: ret
; WRONG: .size below_either, .Lfunc_end0-below_either
; WRONG-NEXT: .cfi_endproc
; WRONG-NEXT: // -- End function
; WRONG-NEXT: .section ".note.GNU-stack","",@progbits
