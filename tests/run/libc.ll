; RUN: %markers %s

@unended = constant [2 x i8] c"hi"
@long = constant [4 x i8] c"%ld\00"
@real = constant [3 x i8] c"%f\00"
@bounded = constant [8 x i8] c"%.2s%c\0A\00"
@buffer = global [3 x i8] zeroinitializer
@stdout = external global ptr

; As a beginner declares them.
declare ptr @malloc(i32)
declare void @putchar(i8)
declare i32 @strlen(ptr)
declare i32 @puts(i32)
declare ptr @strcpy(ptr, ptr)
declare i32 @printf(ptr, ...)
declare i64 @fwrite(ptr, i64, i64, ptr)

define void @good.loose_declarations() {
  %p = call ptr @malloc(i32 4)
  store i32 65, ptr %p
  call noundef range(i32 1, 2) i32 @strlen(ptr %p)
  call void @putchar(i8 65)
  call i32 (ptr, ...) @printf(ptr @bounded, ptr @unended, i8 33)
  ret void
}

define void @good.padding_written_out() {
  %p = alloca i32
  store i32 0, ptr %p
  store i8 undef, ptr %p
  %file = load ptr, ptr @stdout
  call i64 @fwrite(ptr %p, i64 4, i64 1, ptr %file)
  ret void
}

define void @bad.no_null_byte() {
  call i32 @strlen(ptr @unended) ; <~ no_null_byte: out-of-bounds the call to strlen reads
  ret void
}

define void @bad.no_room() {
  call ptr @strcpy(ptr @buffer, ptr @long) ; <~ no_room: out-of-bounds writes 4 bytes
  ret void
}

define void @bad.kind() {
  call i32 @puts(i32 1) ; <~ kind: call-type-mismatch takes a pointer
  ret void
}

define void @bad.narrow() {
  call i32 (ptr, ...) @printf(ptr @long, i32 1) ; <~ narrow: format-mismatch needs `i64`
  ret void
}

define void @bad.not_promoted() {
  call i32 (ptr, ...) @printf(ptr @real, float 1.0) ; <~ not_promoted: format-mismatch needs `double`
  ret void
}

define void @bad.too_few() {
  call i32 (ptr, ...) @printf(ptr @long) ; <~ too_few: format-mismatch has no argument
  ret void
}

@string = constant [3 x i8] c"%s\00"
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @fputc(i32, ptr)
declare ptr @calloc(i64, i64)
declare i32 @memcmp(ptr, ptr, i64)

define void @bad.into_itself() {
  store i8 65, ptr @buffer
  call i32 (ptr, ptr, ...) @sprintf(ptr @buffer, ptr @string, ptr @buffer) ; <~ into_itself: overlapping-copy
  ret void
}

define void @bad.high_bits() {
  %slot = alloca i32
  store i8 65, ptr %slot
  %x = load i32, ptr %slot ; <~ high_bits: uninitialized-load
  %file = load ptr, ptr @stdout
  call i32 @fputc(i32 %x, ptr %file)
  ret void
}

define void @unknown.endless_comparison() {
  %p = call ptr @calloc(i64 68719476736, i64 1)
  call i32 @memcmp(ptr %p, ptr %p, i64 68719476736) ; <~ endless_comparison: step-limit
  ret void
}

declare i32 @abs(i32)

define void @bad.least_magnitude() {
  call noundef i32 @abs(i32 -2147483647)
  call noundef i32 @abs(i32 -2147483648) ; <~ least_magnitude: broken-flag `abs`
  ret void
}
