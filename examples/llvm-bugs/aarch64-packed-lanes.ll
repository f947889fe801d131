; RUN: llc -mtriple=aarch64-linux-gnu -O0 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @ones leaves 1 at %p in place of 33
; on this input to @ones:
;   %p points to 2 bytes
;   all memory is 0

target triple = "aarch64-unknown-linux-gnu"

define void @ones(ptr %p) {
  store <2 x i5> splat (i5 1), ptr %p, align 2
  ret void
}

; The test fails for as long as this is the output:
; WRONG: mov w8, #1                          // =0x1
; WRONG-NEXT: strb w8, [x0]
; WRONG-NEXT: strb w8, [x0, #1]
; WRONG-NEXT: ret
