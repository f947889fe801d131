; @tgt loads before the store, as if %from and %to could not be the same.
define i32 @src(ptr %from, ptr %to, i32 %x) {
  store i32 %x, ptr %to
  %old = load i32, ptr %from
  ret i32 %old
}

define i32 @tgt(ptr %from, ptr %to, i32 %x) {
  %old = load i32, ptr %from
  store i32 %x, ptr %to
  ret i32 %old
}
