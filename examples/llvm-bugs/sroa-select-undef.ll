; RUN: opt -passes=sroa -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after sroa (1st run on @clear), @clear has undefined behaviour
; on this input to @clear:
;   %which = undef

define void @clear(i1 %which) {
entry:
  %byte = alloca i8, align 1
  br label %next
next:
  %same = phi ptr [ %byte, %entry ]
  %place = select i1 %which, ptr %byte, ptr %same
  store i8 0, ptr %place, align 1
  ret void
}

; The test fails for as long as this is the output:
; WRONG: define void @clear(i1 %which) {
; WRONG: br label %next
; WRONG: br i1 %which, label %next.then, label %next.else
; WRONG: br label %next.cont
; WRONG: br label %next.cont
; WRONG: ret void
; WRONG-NEXT: }
