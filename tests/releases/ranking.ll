; With another release's opt, a flag is dropped from its own line of the text.
; REQUIRES: opt-14
; RUN: %exits 1 irwhy %s --opt opt-14 -passes=instsimplify | FileCheck %s
; CHECK: not exploited on this run
; CHECK-NEXT: in @scale
; CHECK: with that one mistake made harmless

define i32 @scale(i32 %x) {
  %scaled = mul nsw i32 %x, 3
  ret i32 %scaled
}

define i32 @grows(i32 %x) {
  %next = add nsw i32 %x, 1
  %grew = icmp sgt i32 %next, %x
  %result = zext i1 %grew to i32
  ret i32 %result
}

define i32 @main() {
  %harmless = call noundef i32 @scale(i32 2147483647)
  %status = call i32 @grows(i32 2147483647)
  ret i32 %status
}
