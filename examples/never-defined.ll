define noundef i8 @src(i8 %x) {
  %r = shl i8 %x, 8
  ret i8 %r
}

define noundef i8 @tgt(i8 %x) {
  ret i8 42
}
