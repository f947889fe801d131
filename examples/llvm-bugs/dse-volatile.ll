; RUN: opt -passes=dse -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after dse (1st run on @reset), @reset returns, where the original makes a volatile store
; on this input to @reset:
;   %p points to 8 bytes
;   all memory is 0

define void @reset(ptr %p) {
  store i64 0, ptr %p, align 8
  store volatile i8 1, ptr %p, align 8
  ret void
}

; The test fails for as long as this is the output:
; WRONG: define void @reset(ptr %p) {
; WRONG-NEXT: store i64 1, ptr %p, align 8
; WRONG-NEXT: ret void
; WRONG-NEXT: }
