; Two functions and no main.

define i32 @bucket(i32 noundef %hash) {
entry:
  %index = urem i32 %hash, 64
  ret i32 %index
}

define i32 @parity(i32 noundef %n) {
entry:
  %rest = srem i32 %n, 2
  ret i32 %rest
}
