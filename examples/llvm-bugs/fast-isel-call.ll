; RUN: llc -mtriple=x86_64-linux-gnu -O0 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @after_waiting returns, where the IR never returns from a call
; on this input to @after_waiting:
;   the 1st distinct call to @wait never returns

target triple = "x86_64-linux-gnu"

declare void @wait() memory(read)

define i8 @after_waiting() {
  call void @wait()
  ret i8 0
}

; The test fails for as long as this is the output:
; WRONG: .text
; WRONG-NEXT: .globl after_waiting                   # -- Begin function after_waiting
; WRONG-NEXT: .p2align 4
; WRONG-NEXT: .type after_waiting,@function
; WRONG-NEXT: after_waiting:                          # @after_waiting
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: # %bb.0:
; WRONG-NEXT: xorl %eax, %eax
; WRONG-NEXT: # kill: def $al killed $al killed $eax
; WRONG-NEXT: retq
; WRONG: .size after_waiting, .Lfunc_end0-after_waiting
; WRONG-NEXT: .cfi_endproc
; WRONG-NEXT: # -- End function
; WRONG-NEXT: .section ".note.GNU-stack","",@progbits
