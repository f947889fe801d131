; RUN: opt -passes=jump-threading -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after jump-threading (1st run on @choose), @choose has undefined behaviour
; on this input to @choose:
;   %skip = false
;   %which = undef

define i8 @choose(i1 %skip, i1 %which) {
entry:
  br i1 %skip, label %join, label %pick
pick:
  %picked = select i1 %which, i8 0, i8 0
  br label %join
join:
  %key = phi i8 [ 4, %entry ], [ %picked, %pick ]
  switch i8 %key, label %other [ i8 4, label %four ]
four:
  ret i8 1
other:
  ret i8 0
}

; The test fails for as long as this is the output:
; WRONG: define i8 @choose(i1 %skip, i1 %which) {
; WRONG: br i1 %skip, label %four, label %pick
; WRONG: br i1 %which, label %other, label %other
; WRONG: ret i8 1
; WRONG: ret i8 0
; WRONG-NEXT: }
