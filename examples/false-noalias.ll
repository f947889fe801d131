; @both says that nothing else points to %a's memory, and @main passes the same
; pointer twice.

define i32 @both(ptr noalias %a, ptr %b) {
  store i32 1, ptr %a
  store i32 2, ptr %b
  %r = load i32, ptr %a
  ret i32 %r
}

define i32 @main() {
  %slot = alloca i32
  %r = call i32 @both(ptr %slot, ptr %slot)
  ret i32 %r
}
