; RUN: %pairs %s
; A function that never ends is compared on its first events.
@port = external global i32

; == ok
define void @src() {
  br label %loop
loop:
  %count = phi i32 [ 0, %0 ], [ %next, %loop ]
  %twice = mul i32 %count, 2
  store volatile i32 %twice, ptr @port
  %next = add i32 %count, 1
  br label %loop
}
define void @tgt() {
  br label %loop
loop:
  %twice = phi i32 [ 0, %0 ], [ %next, %loop ]
  store volatile i32 %twice, ptr @port
  %next = add i32 %twice, 2
  br label %loop
}

; == inconclusive: more than 1,000 calls
define void @src() {
  br label %loop
loop:
  %count = phi i32 [ 0, %0 ], [ %next, %loop ]
  store volatile i32 %count, ptr @port
  %next = add i32 %count, 1
  br label %loop
}
define void @tgt() {
  br label %loop
loop:
  %count = phi i32 [ 0, %0 ], [ %low, %loop ]
  store volatile i32 %count, ptr @port
  %next = add i32 %count, 1
  %low = and i32 %next, 511
  br label %loop
}
