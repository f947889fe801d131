; RUN: opt -passes='simple-loop-unswitch<nontrivial>' -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after simple-loop-unswitch (1st run on @spin), @spin has undefined behaviour
; on this input to @spin:
;   %a = poison
;   %b = poison
;   %n = 0

define void @spin(i1 %a, i1 %b, i8 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %not = select i1 %b, i1 false, i1 true
  %both = and i1 %not, %a
  %unused = select i1 %both, i8 0, i8 1
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

; The test fails for as long as this is the output:
; WRONG: define void @spin(i1 %a, i1 %b, i8 noundef %n) {
; WRONG: %a.fr = freeze i1 %a
; WRONG-NEXT: br i1 %a.fr, label %entry.split, label %entry.split.us
; WRONG: br label %loop.us
; WRONG: %i.us = phi i8 [ 0, %entry.split.us ], [ %next.us, %0 ]
; WRONG-NEXT: br label %0
; WRONG: %unswitched.select.us = phi i8 [ 1, %loop.us ]
; WRONG-NEXT: %next.us = add i8 %i.us, 1
; WRONG-NEXT: %again.us = icmp ult i8 %next.us, %n
; WRONG-NEXT: br i1 %again.us, label %loop.us, label %done.split.us
; WRONG: br label %done
; WRONG: br label %loop
; WRONG: %i = phi i8 [ 0, %entry.split ], [ %next, %2 ]
; WRONG-NEXT: %not = select i1 %b, i1 false, i1 true
; WRONG-NEXT: %both = and i1 %not, true
; WRONG-NEXT: br i1 %both, label %1, label %2
; WRONG: br label %2
; WRONG: %unswitched.select = phi i8 [ 0, %1 ], [ 1, %loop ]
; WRONG-NEXT: %next = add i8 %i, 1
; WRONG-NEXT: %again = icmp ult i8 %next, %n
; WRONG-NEXT: br i1 %again, label %loop, label %done.split
; WRONG: br label %done
; WRONG: ret void
; WRONG-NEXT: }
