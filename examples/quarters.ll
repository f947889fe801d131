; Splits each of four amounts, in quarters, into whole units and the rest.

@amounts = constant [4 x i32] [i32 9, i32 20, i32 -7, i32 3]
@format = private constant [16 x i8] c"%d = 4*%d + %d\0A\00"

declare i32 @printf(ptr, ...)

define void @split(i32 %amount) {
entry:
  %whole = sdiv i32 %amount, 4
  %rest = srem i32 %amount, 4
  call i32 (ptr, ...) @printf(ptr @format, i32 %amount, i32 %whole, i32 %rest)
  ret void
}

define i32 @main() {
entry:
  %counter = alloca i32
  store i32 0, ptr %counter
  br label %loop

loop:
  %i = load i32, ptr %counter
  %place = getelementptr inbounds i32, ptr @amounts, i32 %i
  %amount = load i32, ptr %place
  call void @split(i32 %amount)
  %next = add i32 %i, 1
  store i32 %next, ptr %counter
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done

done:
  ret i32 0
}
