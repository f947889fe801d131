; RUN: %pairs %s
; Proofs about the functions that write to a stream, each with its near misses.
target triple = "x86_64-unknown-linux-gnu"
@line = private constant [4 x i8] c"1%\0A\00"
@text = private constant [3 x i8] c"1%\00"
@escaped = private constant [5 x i8] c"1%%\0A\00"
@string = private constant [4 x i8] c"%s\0A\00"
@char = private constant [3 x i8] c"%c\00"
@number = private constant [3 x i8] c"%d\00"
declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
declare i32 @fputs(ptr, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)

; == proved
define void @src() {
  call i32 (ptr, ...) @printf(ptr @escaped)
  ret void
}
define void @tgt() {
  call i32 @puts(ptr @text)
  ret void
}

; == unproved
define void @src() {
  call i32 (ptr, ...) @printf(ptr @escaped)
  ret void
}
define void @tgt() {
  call i32 @puts(ptr @line)
  ret void
}

; == unproved
; Their results differ.
define i32 @src() {
  %r = call i32 (ptr, ...) @printf(ptr @escaped)
  ret i32 %r
}
define i32 @tgt() {
  %r = call i32 @puts(ptr @text)
  ret i32 %r
}

; == proved
define void @src(ptr %p) {
  call i32 (ptr, ...) @printf(ptr @string, ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call i32 @puts(ptr nonnull dereferenceable(1) %p)
  ret void
}

; == unproved
define void @src(ptr %p) {
  store i8 65, ptr %p
  call i32 (ptr, ...) @printf(ptr @string, ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call i32 @puts(ptr %p)
  store i8 65, ptr %p
  ret void
}

; == proved
define void @src(i32 noundef %c) {
  call i32 (ptr, ...) @printf(ptr @char, i32 %c)
  ret void
}
define void @tgt(i32 noundef %c) {
  call i32 @putchar(i32 %c)
  ret void
}

; == unproved
define void @src(i32 noundef %c) {
  call i32 (ptr, ...) @printf(ptr @number, i32 %c)
  ret void
}
define void @tgt(i32 noundef %c) {
  call i32 @putchar(i32 %c)
  ret void
}

; == unproved
define void @src(i32 noundef %c) {
  call i32 (ptr, ...) @printf(ptr @char, i32 %c)
  ret void
}
define void @tgt(i32 noundef %c) "no-builtins" {
  call i32 @putchar(i32 %c)
  ret void
}

; == proved
define void @src(ptr %file) {
  call i32 @fputs(ptr @text, ptr %file)
  ret void
}
define void @tgt(ptr %file) {
  call i64 @fwrite(ptr @text, i64 2, i64 1, ptr %file)
  ret void
}

; == unproved
define void @src(ptr %file, ptr noundef %other) {
  call i32 @fputs(ptr @text, ptr %file)
  ret void
}
define void @tgt(ptr %file, ptr noundef %other) {
  call i64 @fwrite(ptr @text, i64 2, i64 1, ptr %other)
  ret void
}

; == unproved
define void @src(ptr %file) {
  call i32 (ptr, ptr, ...) @fprintf(ptr %file, ptr @escaped)
  ret void
}
define void @tgt(ptr %file) {
  call i32 (ptr, ...) @printf(ptr @escaped)
  ret void
}

; == unproved
; It counts items.
define i64 @src(ptr %file) {
  %r = call i64 @fwrite(ptr @text, i64 2, i64 1, ptr %file)
  ret i64 %r
}
define i64 @tgt(ptr %file) {
  %r = call i64 @fwrite(ptr @text, i64 1, i64 2, ptr %file)
  ret i64 %r
}

; == proved
define i64 @src(ptr %file, i64 %n) {
  %r = call i64 @fwrite(ptr @text, i64 0, i64 %n, ptr %file)
  ret i64 %r
}
define i64 @tgt(ptr %file, i64 %n) {
  ret i64 0
}

; == unproved
; The product wraps to zero.
define void @src(ptr %file) {
  call i64 @fwrite(ptr @text, i64 4294967296, i64 4294967296, ptr %file)
  ret void
}
define void @tgt(ptr %file) {
  ret void
}

; == unproved
define void @src(ptr noundef %stream) {
  ret void
}
define void @tgt(ptr noundef %stream) {
  call i32 @fputs(ptr getelementptr (i8, ptr @text, i64 2), ptr %stream)
  ret void
}
