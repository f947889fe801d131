; Two stores to a global array, and no getelementptr instruction for either.

@a = global [256 x i32] zeroinitializer

define void @fill() {
  store i32 1, ptr @a
  store i32 2, ptr getelementptr inbounds (i8, ptr @a, i64 28)
  ret void
}
