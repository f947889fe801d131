; RUN: %pairs %s
; The standard streams, allocations that fail, and variable arguments.
target datalayout = "e-i64:64"
@stdout = external global ptr
@stderr = external global ptr
declare i32 @putchar(i32)
declare i32 @putc(i32, ptr)
declare ptr @malloc(i64)
declare void @free(ptr)

; == ok
define void @src() {
  call i32 @putchar(i32 33)
  ret void
}
define void @tgt() {
  %stream = load ptr, ptr @stdout
  call i32 @putc(i32 33, ptr %stream)
  ret void
}

; == miscompile
define void @src() {
  %stream = load ptr, ptr @stdout
  call i32 @putc(i32 33, ptr %stream)
  ret void
}
define void @tgt() {
  %stream = load ptr, ptr @stderr
  call i32 @putc(i32 33, ptr %stream)
  ret void
}

; == miscompile: the 1st allocation fails
define ptr @src() {
  %block = call ptr @malloc(i64 1)
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %out, label %fill
fill:
  store i8 7, ptr %block
  br label %out
out:
  ret ptr %block
}
define ptr @tgt() {
  %block = call ptr @malloc(i64 1)
  store i8 7, ptr %block
  ret ptr %block
}

; == ok
; The allocation that is deleted need not fail, and the other is now the first.
define ptr @src(ptr %status) {
  %spare = call ptr @malloc(i64 16)
  %failed = icmp eq ptr %spare, null
  store i1 %failed, ptr %status
  %block = call ptr @malloc(i64 1)
  call void @free(ptr %spare)
  ret ptr %block
}
define ptr @tgt(ptr %status) {
  store i1 false, ptr %status
  %block = call ptr @malloc(i64 1)
  ret ptr %block
}

; == miscompile: returns
define i64 @src(...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i64
  %second = va_arg ptr %list, i64
  ret i64 %second
}
define i64 @tgt(...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i64
  ret i64 %first
}

; == ok
define i64 @src(...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i64
  %second = va_arg ptr %list, i64
  ret i64 %first
}
define i64 @tgt(...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i64
  ret i64 %first
}

; == inconclusive: has undefined behaviour on the inputs
define i64 @src(...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  call void @llvm.va_end(ptr %list)
  %late = va_arg ptr %list, i64
  ret i64 %late
}
define i64 @tgt(...) {
  ret i64 1
}
