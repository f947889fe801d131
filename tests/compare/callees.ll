; RUN: %pairs %s
declare void @log(i32)
declare void @other(i32)
declare i32 @next()
declare void @fill(ptr)
declare i32 @pure(i32) memory(none) nounwind willreturn

; == miscompile+test: returns, where the original calls @log
define void @src(i32 %x) {
  call void @log(i32 %x)
  ret void
}
define void @tgt(i32 %x) {
  ret void
}

; == miscompile+test: calls @other, where the original calls @log
define void @src() {
  call void @log(i32 1)
  call void @other(i32 1)
  ret void
}
define void @tgt() {
  call void @other(i32 1)
  call void @log(i32 1)
  ret void
}

; == miscompile+test: passes 0 in place of 1 as argument 1 of @log
define void @src() {
  %got = call i32 @next()
  call void @log(i32 %got)
  ret void
}
define void @tgt() {
  %got = call i32 @next()
  call void @log(i32 0)
  ret void
}

; == miscompile+test: call to @fill writes i32
define i32 @src() {
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @fill(ptr %slot)
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @tgt() {
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @fill(ptr %slot)
  ret i32 5
}

; == ok
define i32 @src() {
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @fill(ptr readonly captures(none) %slot)
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @tgt() {
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @fill(ptr readonly captures(none) %slot)
  ret i32 5
}

; == miscompile: a pointer from a previous call
define i32 @src() {
  %slot = alloca i32
  store i32 0, ptr %slot
  call void @fill(ptr %slot)
  store i32 5, ptr %slot
  call void @log(i32 0)
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @tgt() {
  %slot = alloca i32
  store i32 0, ptr %slot
  call void @fill(ptr %slot)
  store i32 5, ptr %slot
  call void @log(i32 0)
  ret i32 5
}

; == miscompile+test: when it calls @log
@state = global i32 0
define void @src() {
  store i32 1, ptr @state
  call void @log(i32 0)
  store i32 2, ptr @state
  ret void
}
define void @tgt() {
  call void @log(i32 0)
  store i32 2, ptr @state
  ret void
}

; == miscompile: never returns
define i32 @src(i32 noundef %d) {
  call void @log(i32 %d) nounwind
  %r = udiv i32 100, %d
  ret i32 %r
}
define i32 @tgt(i32 noundef %d) {
  %r = udiv i32 100, %d
  call void @log(i32 %d) nounwind
  ret i32 %r
}

; == ok
define i32 @src(i32 noundef %d) {
  call void @log(i32 %d) nounwind willreturn
  %r = udiv i32 100, %d
  ret i32 %r
}
define i32 @tgt(i32 noundef %d) {
  %r = udiv i32 100, %d
  call void @log(i32 %d) nounwind willreturn
  ret i32 %r
}

; == miscompile: call to @log throws
declare i32 @__gxx_personality_v0(...)
define i32 @src() personality ptr @__gxx_personality_v0 {
  invoke void @log(i32 0) to label %done unwind label %caught
done:
  ret i32 0
caught:
  %thrown = landingpad { ptr, i32 } cleanup
  ret i32 1
}
define i32 @tgt() personality ptr @__gxx_personality_v0 {
  call void @log(i32 0)
  ret i32 0
}

; == ok
define i32 @src(i32 noundef %x) {
  %unused = call i32 @pure(i32 3)
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @tgt(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  %r = shl i32 %a, 1
  ret i32 %r
}

; == miscompile
define i32 @src(i32 noundef %x, i32 noundef %y) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %y)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt(i32 noundef %x, i32 noundef %y) {
  ret i32 0
}

; == ok
; An intrinsic that irwhy does not know is a pure function like any other.
define i32 @src(i32 noundef %x, i32 noundef %y) {
  %a = call i32 @llvm.aarch64.crc32w(i32 %x, i32 %y)
  %b = call i32 @llvm.aarch64.crc32w(i32 %x, i32 %y)
  %r = and i32 %a, %b
  ret i32 %r
}
define i32 @tgt(i32 noundef %x, i32 noundef %y) {
  %r = call i32 @llvm.aarch64.crc32w(i32 %x, i32 %y)
  ret i32 %r
}

; == inconclusive: about libc, an intrinsic
; But a pass may know what it gives.
define i32 @src() {
  %r = call i32 @llvm.aarch64.crc32w(i32 0, i32 0)
  ret i32 %r
}
define i32 @tgt() {
  ret i32 0
}

; == ok
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
@line = private constant [4 x i8] c"hi\0A\00"
@word = private constant [3 x i8] c"hi\00"
define void @src() {
  call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt() {
  call i32 @puts(ptr @word)
  ret void
}

; == ok
declare ptr @grab(i64) allocsize(0)
define i1 @src() {
  %p = call ptr @grab(i64 4)
  %r = load i8, ptr %p
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %fits = icmp uge i64 %size, 4
  ret i1 %fits
}
define i1 @tgt() {
  %p = call ptr @grab(i64 4)
  ret i1 true
}

; == miscompile: calls a function pointer
define void @src(ptr noundef %callback) {
  ret void
}
define void @tgt(ptr noundef %callback) {
  call void %callback()
  ret void
}

; A callee obeys its own attributes, also where it is reached by a pointer.
; == inconclusive: this call to
declare noalias ptr @make()
define internal ptr @through(ptr %f) {
  %made = call ptr %f()
  ret ptr %made
}
define ptr @src() {
  %made = call ptr @through(ptr @make)
  ret ptr %made
}
define noalias ptr @tgt() {
  %made = call ptr @make()
  ret ptr %made
}

; == inconclusive: this call to
declare void @quiet() nounwind
define internal void @through(ptr %f) {
  call void %f()
  ret void
}
define void @src() {
  call void @through(ptr @quiet)
  ret void
}
define void @tgt() nounwind {
  call void @quiet()
  ret void
}

; == ok
declare ptr @malloc(i64)
define internal ptr @through(ptr %f) {
  %made = call ptr %f(i64 4)
  ret ptr %made
}
define ptr @src() {
  %made = call ptr @through(ptr @malloc)
  ret ptr %made
}
define ptr @tgt() {
  %made = call ptr @malloc(i64 4)
  ret ptr %made
}

; A callee learns nothing by reading a slot that has no value yet.
; == ok
define void @src(ptr noalias writable writeonly dereferenceable(4) %result) nounwind {
  %slot = alloca i32
  call void @fill(ptr captures(none) %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %slot, i64 4, i1 false)
  ret void
}
define void @tgt(ptr noalias writable writeonly dereferenceable(4) %result) nounwind {
  call void @fill(ptr captures(none) %result)
  ret void
}

; == miscompile: which is marked `writeonly`
define void @src(ptr %given) {
  call void @fill(ptr %given)
  ret void
}
define void @tgt(ptr writeonly %given) {
  call void @fill(ptr %given)
  ret void
}

; == miscompile: the load assumes `align 16`
define i32 @src(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p, align 16
  ret i32 %v
}
