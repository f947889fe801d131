; RUN: opt -passes=licm -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after licm (1st run on @repeat), @repeat never returns from a call, where the original calls @note
; on this input to @repeat:
;   the 1st distinct call to @search never returns

declare void @note(i64) nounwind willreturn memory(inaccessiblemem: readwrite)
declare i64 @search(i64) nounwind memory(none)

define void @repeat() {
entry:
  br label %loop
loop:
  call void @note(i64 0)
  %found = call i64 @search(i64 62)
  br label %loop
}

; The test fails for as long as this is the output:
; WRONG: define void @repeat() {
; WRONG: %found = call i64 @search(i64 62)
; WRONG-NEXT: br label %loop
; WRONG: call void @note(i64 0)
; WRONG-NEXT: br label %loop
; WRONG-NEXT: }
; WRONG: attributes #0 = { nounwind willreturn memory(inaccessiblemem: readwrite) }
; WRONG-NEXT: attributes #1 = { nounwind memory(none) }
