; RUN: llc -mtriple=x86_64-linux-gnu -O2 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @three returns NaN (0xFFFC000000000000) in place of NaN (0xFFF4000000000000) in element 2

target triple = "x86_64-linux-gnu"

define <3 x double> @three() {
  ret <3 x double> <double 0.0, double 0.0, double 0xFFF4000000000000>
}

; The test fails for as long as this is the output:
; WRONG: .section .rodata.cst4,"aM",@progbits,4
; WRONG-NEXT: .p2align 2, 0x0                          # -- Begin function three
; WRONG: .long 0xffe00000                      # float NaN
; WRONG-NEXT: .text
; WRONG-NEXT: .globl three
; WRONG-NEXT: .p2align 4
; WRONG-NEXT: .type three,@function
; WRONG-NEXT: three:                                  # @three
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: # %bb.0:
; WRONG-NEXT: flds .LCPI0_0(%rip)
; WRONG-NEXT: xorps %xmm0, %xmm0
; WRONG-NEXT: xorps %xmm1, %xmm1
; WRONG-NEXT: retq
; WRONG: .size three, .Lfunc_end0-three
; WRONG-NEXT: .cfi_endproc
; WRONG-NEXT: # -- End function
; WRONG-NEXT: .section ".note.GNU-stack","",@progbits
