; RUN: %pairs %s
; Proofs about <string.h> and the arithmetic of libc, each with its near misses.
target triple = "x86_64-unknown-linux-gnu"
@hello = private constant [6 x i8] c"hello\00"
@hi = private constant [3 x i8] c"hi\00"
declare i64 @strlen(ptr)
declare i64 @strnlen(ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare ptr @strchr(ptr, i32)
declare ptr @strcpy(ptr, ptr)
declare ptr @memcpy(ptr, ptr, i64)
declare i32 @ffs(i32)
declare i32 @abs(i32)
declare double @floor(double)
declare double @sqrt(double)

; == proved
define i64 @src(i1 noundef %c) {
  %p = select i1 %c, ptr @hello, ptr @hi
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt(i1 noundef %c) {
  %n = select i1 %c, i64 5, i64 2
  ret i64 %n
}

; == unproved
define i64 @src(i1 noundef %c) {
  %p = select i1 %c, ptr @hello, ptr @hi
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt(i1 noundef %c) {
  %n = select i1 %c, i64 6, i64 2
  ret i64 %n
}

; == unproved
; It may be the program's own function.
define i64 @src() {
  %n = call i64 @strlen(ptr @hi) nobuiltin
  ret i64 %n
}
define i64 @tgt() {
  ret i64 2
}

; == proved
define i1 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  %first = load i8, ptr %p
  %r = icmp eq i8 %first, 0
  ret i1 %r
}

; == unproved
; The bytes need not end in a null.
define i1 @src(ptr %p) {
  %first = load i8, ptr %p
  %r = icmp eq i8 %first, 0
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

; == proved
define i64 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %again = call i64 @strlen(ptr %p)
  %r = sub i64 %n, %again
  ret i64 %r
}
define i64 @tgt(ptr %p) {
  ret i64 0
}

; == unproved
; Only a long string shows this.
define i64 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %far = getelementptr i8, ptr %p, i64 1000
  store i8 0, ptr %far
  %again = call i64 @strlen(ptr %p)
  ret i64 %again
}
define i64 @tgt(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %far = getelementptr i8, ptr %p, i64 1000
  store i8 0, ptr %far
  ret i64 %n
}

; == unproved
define i64 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt(ptr %p) {
  %n = call i64 @strnlen(ptr %p, i64 100000)
  ret i64 %n
}

; == unproved
; Each choice of the source has its own length.
define i64 @src(ptr %p, ptr %q) {
  %c = freeze i1 poison
  %either = select i1 %c, ptr %p, ptr %q
  %a = call i64 @strlen(ptr %either)
  ret i64 %a
}
define i64 @tgt(ptr %p, ptr %q) {
  ret i64 0
}

; == unproved
define i64 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt(ptr %p) {
  %n = call i64 @strlen(ptr %p) memory(none)
  ret i64 %n
}

; == proved
define i1 @src(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 3)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}
define i1 @tgt(ptr %p, ptr %q) {
  %order = call i32 @bcmp(ptr %p, ptr %q, i64 3)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

; == proved
define i1 @src(ptr %p, ptr %q, i64 %n) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}
define i1 @tgt(ptr %p, ptr %q, i64 %n) {
  %order = call i32 @bcmp(ptr %p, ptr %q, i64 %n)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

; == unproved
define i1 @src(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 500)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}
define i1 @tgt(ptr %p, ptr %q) {
  %order = call i32 @bcmp(ptr %p, ptr %q, i64 499)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

; == unproved
; The sign of bcmp means nothing.
define i32 @src(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  ret i32 %order
}
define i32 @tgt(ptr %p, ptr %q) {
  %order = call i32 @bcmp(ptr %p, ptr %q, i64 2)
  ret i32 %order
}

; == unproved
define i32 @src(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  ret i32 %order
}
define i32 @tgt(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %q, ptr %p, i64 2)
  ret i32 %order
}

; == proved
define i32 @src(i8 noundef %x, i8 noundef %y) {
  %p = alloca i8
  %q = alloca i8
  store i8 %x, ptr %p
  store i8 %y, ptr %q
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}
define i32 @tgt(i8 noundef %x, i8 noundef %y) {
  %r = call i32 @llvm.ucmp(i8 %x, i8 %y)
  ret i32 %r
}

; == unproved
define i32 @src(i8 noundef %x, i8 noundef %y) {
  %p = alloca i8
  %q = alloca i8
  store i8 %x, ptr %p
  store i8 %y, ptr %q
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}
define i32 @tgt(i8 noundef %x, i8 noundef %y) {
  %r = call i32 @llvm.scmp(i8 %x, i8 %y)
  ret i32 %r
}

; == unproved
; It need not be -1 or 1.
define i32 @src(i8 noundef %x, i8 noundef %y) {
  %r = call i32 @llvm.ucmp(i8 %x, i8 %y)
  ret i32 %r
}
define i32 @tgt(i8 noundef %x, i8 noundef %y) {
  %p = alloca i8
  %q = alloca i8
  store i8 %x, ptr %p
  store i8 %y, ptr %q
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}

; == unproved
; It may compare bytes that were never set.
define i32 @src(ptr %p) {
  %q = alloca i8
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  unreachable
}

; == unproved
; A shorter string has no third byte.
define i1 @src(ptr %p) {
  %order = call i32 @strcmp(ptr %p, ptr @hi)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  %order = call i32 @memcmp(ptr %p, ptr @hi, i64 3)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

; == proved
define i32 @src() {
  %order = call i32 @strcmp(ptr @hello, ptr @hi)
  ret i32 %order
}
define i32 @tgt() {
  ret i32 -1
}

; == proved
; 364 is converted to an `l`.
define ptr @src() {
  %r = call ptr @strchr(ptr @hello, i32 364)
  ret ptr %r
}
define ptr @tgt() {
  ret ptr getelementptr (i8, ptr @hello, i64 2)
}

; == unproved
define ptr @src() {
  %r = call ptr @strchr(ptr @hello, i32 0)
  ret ptr %r
}
define ptr @tgt() {
  ret ptr null
}

; == proved
define ptr @src(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @hi)
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @hi, i64 3, i1 false)
  ret ptr %p
}

; == unproved
define ptr @src(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @hi)
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @hi, i64 2, i1 false)
  ret ptr %p
}

; == proved
define ptr @src(ptr %p) {
  %r = call ptr @memcpy(ptr %p, ptr @hi, i64 2)
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @hi, i64 2, i1 false)
  ret ptr %p
}

; == proved
define i32 @src(i32 noundef %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}
define i32 @tgt(i32 noundef %x) {
  %zeros = call i32 @llvm.cttz(i32 %x, i1 false)
  %place = add i32 %zeros, 1
  %none = icmp eq i32 %x, 0
  %r = select i1 %none, i32 0, i32 %place
  ret i32 %r
}

; == unproved
define i32 @src(i32 noundef %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}
define i32 @tgt(i32 noundef %x) {
  %zeros = call i32 @llvm.cttz(i32 %x, i1 false)
  %place = add i32 %zeros, 1
  ret i32 %place
}

; == proved
define i32 @src(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = call i32 @llvm.abs(i32 %x, i1 true)
  ret i32 %r
}

; == unproved
define i32 @src(i32 %x) {
  %r = call i32 @llvm.abs(i32 %x, i1 false)
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}

; == proved
define double @src(double %x) {
  %r = call double @floor(double %x)
  ret double %r
}
define double @tgt(double %x) {
  %r = call double @llvm.floor(double %x)
  ret double %r
}

; == unproved
; It sets errno.
define double @src(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @tgt(double %x) {
  %r = call double @llvm.sqrt(double %x)
  ret double %r
}

; Any number but zero will do for a difference.
; == proved
define i32 @src(i8 noundef %x) {
  %p = alloca [2 x i8]
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %p
  store i8 100, ptr %q
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}
define i32 @tgt(i8 noundef %x) {
  %differs = icmp ne i8 %x, 100
  %r = zext i1 %differs to i32
  ret i32 %r
}
