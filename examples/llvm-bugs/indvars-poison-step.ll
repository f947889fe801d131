; RUN: opt -passes=indvars -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after indvars (1st run on @last), @last returns poison in place of 0
; on this input to @last:
;   %start = 0
;   %step = poison
;   %count = 0

define i32 @last(i32 %start, i32 %step, i32 %count) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %step
  %next = add i32 %index, 1
  %again = icmp ne i32 %index, %count
  br i1 %again, label %loop, label %done
done:
  ret i32 %sum
}

; The test fails for as long as this is the output:
; WRONG: define i32 @last(i32 %start, i32 %step, i32 %count) {
; WRONG: br label %loop
; WRONG: br i1 false, label %loop, label %done
; WRONG: %0 = mul i32 %count, %step
; WRONG-NEXT: %1 = add i32 %start, %0
; WRONG-NEXT: ret i32 %1
; WRONG-NEXT: }
