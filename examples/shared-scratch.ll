; `noalias` on a result says that each call returns a new object. This one does not.

@scratch = global i32 0

define noalias ptr @temporary() noinline {
  ret ptr @scratch
}

define i32 @main() {
  %first = call ptr @temporary()
  %second = call ptr @temporary()
  store i32 1, ptr %first
  store i32 0, ptr %second
  %status = load i32, ptr %first
  ret i32 %status
}
