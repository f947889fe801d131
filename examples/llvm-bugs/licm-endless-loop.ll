; RUN: opt -passes=licm -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after licm (2nd run on @serve), @serve has undefined behaviour
; on this input to @serve:
;   %waits = true
;   %above = 0
;   %below = 0

define void @serve(i1 %waits, i32 %above, i32 %below) {
entry:
  br label %again
again:
  br label %wait
wait:
  br i1 %waits, label %wait, label %work
work:
  %share = udiv i32 %above, %below
  %small = icmp eq i32 %share, 0
  br i1 %small, label %again, label %done
done:
  ret void
}

; The test fails for as long as this is the output:
; WRONG: define void @serve(i1 %waits, i32 %above, i32 %below) {
; WRONG: %share = udiv i32 %above, %below
; WRONG-NEXT: %small = icmp eq i32 %share, 0
; WRONG-NEXT: br label %again
; WRONG: br label %wait
; WRONG: br i1 %waits, label %wait, label %work
; WRONG: br i1 %small, label %again, label %done
; WRONG: ret void
; WRONG-NEXT: }
