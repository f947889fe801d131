; RUN: opt -passes=indvars -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after indvars (1st run on @count), @count has undefined behaviour
; on this input to @count:
;   %start = undef
;   %end = 0

target datalayout = "n8:16:32:64"

define void @count(i32 %start, i32 noundef %end) {
entry:
  br label %test
test:
  %i = phi i32 [ %start, %entry ], [ %next, %step ]
  %more = icmp ult i32 %i, %end
  br i1 %more, label %step, label %exit
step:
  %next = add i32 %i, 1
  br label %test
exit:
  %unused = phi i8 [ 0, %test ]
  ret void
}

; The test fails for as long as this is the output:
; WRONG: define void @count(i32 %start, i32 noundef %end) {
; WRONG: %umax = call i32 @llvm.umax.i32(i32 %end, i32 %start)
; WRONG-NEXT: br label %test
; WRONG: %i = phi i32 [ %start, %entry ], [ %next, %step ]
; WRONG-NEXT: %exitcond = icmp ne i32 %i, %umax
; WRONG-NEXT: br i1 %exitcond, label %step, label %exit
; WRONG: %next = add i32 %i, 1
; WRONG-NEXT: br label %test
; WRONG: %unused = phi i8 [ 0, %test ]
; WRONG-NEXT: ret void
; WRONG-NEXT: }
