; RUN: opt -passes=vector-combine -disable-output %s
; pass-hang: vector-combine (1st run on @touch) never ends

define void @touch(ptr %p) {
  %unused = load atomic <2 x i32>, ptr %p monotonic, align 8
  ret void
}
