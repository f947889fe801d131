; A small compiler's output for `for i in 1..4: sum += i; print(sum)`.
; It forgot to start `sum` at zero, and unoptimized code often gets away with it.

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  %sum = alloca i32
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %old = load i32, ptr %sum
  %new = add i32 %old, %i
  store i32 %new, ptr %sum
  %next = add i32 %i, 1
  %more = icmp sle i32 %next, 4
  br i1 %more, label %loop, label %done

done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %new)
  ret i32 0
}
