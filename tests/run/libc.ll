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
