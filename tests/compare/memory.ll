; RUN: %pairs %s
target datalayout = "e-i64:64"

; == miscompile+test: %q = %p
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; == ok
define i32 @src(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt(ptr noalias %p, ptr %q) {
  store i32 2, ptr %q
  store i32 1, ptr %p
  ret i32 1
}

; == ok
; Pointers of two types are not made to overlap.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}
define i32 @tgt(ptr %p, ptr %q) {
  store float 2.0, ptr %q, !tbaa !4
  store i32 1, ptr %p, !tbaa !3
  ret i32 1
}
!0 = !{!"root"}
!1 = !{!"int", !0}
!2 = !{!"float", !0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

; == miscompile+test: leaves 0 at %p+4 in place of 9
define void @src(ptr %p) {
  %second = getelementptr i32, ptr %p, i64 1
  store i32 9, ptr %second
  ret void
}
define void @tgt(ptr %p) {
  ret void
}

; == miscompile: an object that has only 2 bytes
define i16 @src(ptr %p) {
  %r = load i16, ptr %p, align 1
  ret i16 %r
}
define i16 @tgt(ptr %p) {
  %wide = load i32, ptr %p, align 1
  %r = trunc i32 %wide to i16
  ret i16 %r
}

; == ok
define i16 @src(ptr dereferenceable(8) %p) {
  %r = load i16, ptr %p, align 1
  ret i16 %r
}
define i16 @tgt(ptr dereferenceable(8) %p) {
  %wide = load <4 x i16>, ptr %p, align 1
  %r = extractelement <4 x i16> %wide, i64 0
  ret i16 %r
}

; == miscompile: aligned to only 4
define i32 @src(ptr %p) {
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %r = load i32, ptr %p, align 8
  ret i32 %r
}

; == miscompile: may be constant
define i32 @src(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %r = load i32, ptr %p
  store i32 %r, ptr %p
  ret i32 %r
}

; == miscompile+test: [%list+8] = ptr obj
; Memory holds pointers to more memory.
define i32 @src(ptr %list) {
  %link = getelementptr i8, ptr %list, i64 8
  %next = load ptr, ptr %link
  %r = load i32, ptr %next
  %own = load i32, ptr %list
  ret i32 %r
}
define i32 @tgt(ptr %list) {
  %own = load i32, ptr %list
  ret i32 %own
}

; == miscompile: [%base+17000000000] = i8
define i8 @src(ptr %base) {
  %far = getelementptr i8, ptr %base, i64 17000000000
  %r = load i8, ptr %far
  ret i8 %r
}
define i8 @tgt(ptr %base) {
  ret i8 0
}

; == miscompile+test: returns 10 in place of 0
@limit = global i32 10
define i32 @src() {
  %r = load i32, ptr @limit
  ret i32 %r
}
define i32 @tgt() {
  ret i32 10
}

; == ok
@limit = constant i32 10
define i32 @src() {
  %r = load i32, ptr @limit
  ret i32 %r
}
define i32 @tgt() {
  ret i32 10
}

; == miscompile: volatile load
define void @src(ptr %device) {
  %a = load volatile i32, ptr %device
  ret void
}
define void @tgt(ptr %device) {
  ret void
}

; == ok
; What the function allocates is known by its contents, not its address.
declare ptr @malloc(i64)
declare void @free(ptr)
define ptr @src(i32 %x) {
  %spare = call ptr @malloc(i64 64)
  %block = call ptr @malloc(i64 4)
  store i32 %x, ptr %block
  call void @free(ptr %spare)
  ret ptr %block
}
define ptr @tgt(i32 %x) {
  %block = call ptr @malloc(i64 4)
  store i32 %x, ptr %block
  ret ptr %block
}

; == miscompile: at offset 0 of
declare ptr @malloc(i64)
define ptr @src(i32 %x) {
  %block = call ptr @malloc(i64 4)
  store i32 %x, ptr %block
  ret ptr %block
}
define ptr @tgt(i32 %x) {
  %block = call ptr @malloc(i64 4)
  ret ptr %block
}

; == ok
; LLVM makes this change, though the integer spreads poison between bytes.
define void @src(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}
define void @tgt(ptr %to, ptr %from) {
  %word = load i64, ptr %from, align 1
  store i64 %word, ptr %to, align 1
  ret void
}

; == miscompile: no live memory
declare ptr @malloc(i64)
define ptr @src() {
  %block = call ptr @malloc(i64 400)
  ret ptr %block
}
define ptr @tgt() {
  %block = call ptr @malloc(i64 4)
  ret ptr %block
}

; == miscompile+test
; Neither object has a byte, but they are two.
define ptr @src(ptr noundef nonnull %p, ptr noundef nonnull %q) {
  ret ptr %p
}
define ptr @tgt(ptr noundef nonnull %p, ptr noundef nonnull %q) {
  ret ptr %q
}

; == miscompile: %p = null
define i8 @src(ptr %p) null_pointer_is_valid {
  store i8 7, ptr %p
  store i8 9, ptr null
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr %p) null_pointer_is_valid {
  store i8 7, ptr %p
  store i8 9, ptr null
  ret i8 7
}

; == ok
define i8 @src() null_pointer_is_valid {
  store i8 9, ptr null
  %v = load i8, ptr null
  ret i8 %v
}
define i8 @tgt() null_pointer_is_valid {
  store i8 9, ptr null
  ret i8 9
}

; == inconclusive: `noalias`
define i8 @src(ptr noalias %p, ptr %q) null_pointer_is_valid {
  %both = icmp eq ptr %q, null
  br i1 %both, label %write, label %done
write:
  store i8 7, ptr %p
  store i8 9, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
done:
  ret i8 0
}
define i8 @tgt(ptr noalias %p, ptr %q) null_pointer_is_valid {
  %both = icmp eq ptr %q, null
  br i1 %both, label %write, label %done
write:
  store i8 7, ptr %p
  store i8 9, ptr %q
  ret i8 7
done:
  ret i8 0
}

; == inconclusive: near null
define i8 @src(ptr %p) null_pointer_is_valid {
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %read
read:
  %v = load i8, ptr %p
  ret i8 %v
done:
  ret i8 0
}
define i8 @tgt(ptr %p) null_pointer_is_valid {
  %none = icmp eq ptr %p, null
  %v = load i8, ptr %p
  %r = select i1 %none, i8 0, i8 %v
  ret i8 %r
}
