; RUN: llc -mtriple=x86_64-linux-gnu -O2 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @step leaves -1 at offset 0 of @cursor in place of 1
; on this input to @step:
;   %machine points to 8 bytes
;   all memory is 0

target triple = "x86_64-linux-gnu"

@handler = global ptr blockaddress(@step, %mark)
@cursor = global ptr null

define void @step(ptr %machine) {
entry:
  %record = load ptr, ptr %machine
  %end = getelementptr i8, ptr %record, i64 2
  %label = load ptr, ptr @handler
  indirectbr ptr %label, [label %mark]
mark:
  %last = getelementptr nuw i8, ptr %record, i64 1
  store ptr %last, ptr @cursor
  store ptr %end, ptr %machine
  ret void
}

; The test fails for as long as this is the output:
; WRONG: .text
; WRONG-NEXT: .globl step                            # -- Begin function step
; WRONG-NEXT: .p2align 4
; WRONG-NEXT: .type step,@function
; WRONG-NEXT: step:                                   # @step
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: # %bb.0:                                # %entry
; WRONG-NEXT: movq (%rdi), %rax
; WRONG-NEXT: addq $2, %rax
; WRONG-NEXT: movq handler@GOTPCREL(%rip), %rcx
; WRONG-NEXT: jmpq *(%rcx)
; WRONG-NEXT: .Ltmp0:                                 # Block address taken
; WRONG-NEXT: .LBB0_1:                                # %mark
; WRONG-NEXT: movq cursor@GOTPCREL(%rip), %rcx
; WRONG-NEXT: movq $-1, (%rcx)
; WRONG-NEXT: movq %rax, (%rdi)
; WRONG-NEXT: retq
; WRONG: .size step, .Lfunc_end0-step
; WRONG-NEXT: .cfi_endproc
; WRONG-NEXT: # -- End function
; WRONG-NEXT: .type handler,@object                 # @handler
; WRONG-NEXT: .data
; WRONG-NEXT: .globl handler
; WRONG-NEXT: .p2align 3, 0x0
; WRONG: .quad .Ltmp0
; WRONG-NEXT: .size handler, 8
; WRONG: .type cursor,@object                  # @cursor
; WRONG-NEXT: .bss
; WRONG-NEXT: .globl cursor
; WRONG-NEXT: .p2align 3, 0x0
; WRONG: .quad 0
; WRONG-NEXT: .size cursor, 8
; WRONG: .section ".note.GNU-stack","",@progbits
