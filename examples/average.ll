; Two ways to average without overflow.

define i32 @src(i32 noundef %a, i32 noundef %b) {
  %wide.a = zext i32 %a to i33
  %wide.b = zext i32 %b to i33
  %sum = add i33 %wide.a, %wide.b
  %half = lshr i33 %sum, 1
  %mean = trunc i33 %half to i32
  ret i32 %mean
}

define i32 @tgt(i32 noundef %a, i32 noundef %b) {
  %both = and i32 %a, %b
  %either = xor i32 %a, %b
  %half = lshr i32 %either, 1
  %mean = add i32 %both, %half
  ret i32 %mean
}
