; RUN: llc -mtriple=x86_64-linux-gnu -O2 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @carry_once returns -6510615558205997056 in place of 0
; on this input to @carry_once:
;   %carry = 0
;   %opcode = 0

target triple = "x86_64-unknown-linux-gnu"

define i64 @carry_once(i32 %carry, i32 %opcode) {
entry:
  br label %round
exit:
  ret i64 %result
round:
  %count = phi i64 [ 0, %entry ], [ %counted, %again ]
  %added = phi i32 [ %carry, %entry ], [ 0, %again ]
  %low = add i32 %added, %opcode
  %result = zext i32 %low to i64
  switch i32 %opcode, label %invalid [
    i32 0, label %again
    i32 1, label %one
    i32 2, label %two
    i32 3, label %again
  ]
one:
  ret i64 1
two:
  ret i64 2
invalid:
  unreachable
again:
  %counted = add i64 %count, 1
  %last = icmp eq i64 %counted, 3
  br i1 %last, label %exit, label %round
}

; The test fails for as long as this is the output:
; WRONG: .text
; WRONG-NEXT: .globl carry_once                      # -- Begin function carry_once
; WRONG-NEXT: .p2align 4
; WRONG-NEXT: .type carry_once,@function
; WRONG-NEXT: carry_once:                             # @carry_once
; WRONG-NEXT: .cfi_startproc
; WRONG-NEXT: # %bb.0:                                # %entry
; WRONG-NEXT: # kill: def $esi killed $esi def $rsi
; WRONG-NEXT: # kill: def $edi killed $edi def $rdi
; WRONG-NEXT: movl $3, %eax
; WRONG-NEXT: addl %esi, %edi
; WRONG-NEXT: movl %esi, %ecx
; WRONG-NEXT: jmpq *.LJTI0_0(,%rcx,8)
; WRONG-NEXT: .p2align 4
; WRONG-NEXT: .LBB0_4:                                # %again
; WRONG-NEXT: # =>This Inner Loop Header: Depth=1
; WRONG-NEXT: decq %rax
; WRONG-NEXT: je .LBB0_5
; WRONG-NEXT: # %bb.1:                                # %round
; WRONG-NEXT: #   in Loop: Header=BB0_4 Depth=1
; WRONG-NEXT: movq %rsi, %rdi
; WRONG-NEXT: jmpq *.LJTI0_0(,%rcx,8)
; WRONG-NEXT: .LBB0_2:                                # %one
; WRONG-NEXT: movl $1, %eax
; WRONG-NEXT: retq
; WRONG-NEXT: .LBB0_5:                                # %exit
; WRONG-NEXT: movq %rdi, %rax
; WRONG-NEXT: retq
; WRONG-NEXT: .LBB0_3:                                # %two
; WRONG-NEXT: movl $2, %eax
; WRONG-NEXT: retq
; WRONG: .size carry_once, .Lfunc_end0-carry_once
; WRONG-NEXT: .cfi_endproc
; WRONG-NEXT: .section .rodata,"a",@progbits
; WRONG-NEXT: .p2align 3, 0x0
; WRONG: .quad .LBB0_4
; WRONG-NEXT: .quad .LBB0_2
; WRONG-NEXT: .quad .LBB0_3
; WRONG-NEXT: .quad .LBB0_4
; WRONG-NEXT: # -- End function
; WRONG-NEXT: .section ".note.GNU-stack","",@progbits
