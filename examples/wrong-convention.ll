; The function is `fastcc`, and the call to it is not.

define fastcc i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define i32 @answer() {
  %r = call i32 @twice(i32 21)
  ret i32 %r
}
