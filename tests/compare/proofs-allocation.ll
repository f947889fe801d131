; RUN: %pairs %s
; Proofs about allocation, each with its near misses.
target triple = "x86_64-unknown-linux-gnu"
@kept = global ptr null
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare noalias ptr @make()
declare ptr @find(i64) allocsize(0)
declare void @use(ptr)
declare void @other()

; == proved
define i32 @src(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  ret i32 %x
}

; == unproved
; That malloc might have failed excuses nothing.
define i32 @src(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  ret i32 0
}

; == unproved
define i32 @src(i32 %x) {
  ret i32 %x
}
define i32 @tgt(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %r
}

; == unproved
define ptr @src() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt() {
  ret ptr null
}

; == unproved
define ptr @src() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt() {
  %p = alloca i32, align 16
  ret ptr %p
}

; == unproved
define void @src() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @kept
  ret void
}
define void @tgt() {
  store ptr null, ptr @kept
  ret void
}

; == unproved
define void @src() {
  %p = call ptr @malloc(i64 4)
  call void @use(ptr %p)
  ret void
}
define void @tgt() {
  %p = alloca i32, align 16
  call void @use(ptr %p)
  ret void
}

; == proved
define i8 @src() {
  %p = call ptr @calloc(i64 2, i64 2)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt() {
  ret i8 0
}

; == unproved
; The size may overflow.
define i1 @src(i64 noundef %n) {
  %p = call ptr @calloc(i64 %n, i64 8)
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt(i64 noundef %n) {
  ret i1 false
}

; == proved
define ptr @src() {
  %p = call ptr @malloc(i64 100)
  call void @llvm.memset(ptr %p, i8 0, i64 100, i1 false)
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @calloc(i64 1, i64 100)
  ret ptr %p
}

; == unproved
define ptr @src(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  call void @llvm.memset(ptr %p, i8 1, i64 %n, i1 false)
  ret ptr %p
}
define ptr @tgt(i64 %n) {
  %p = call ptr @calloc(i64 1, i64 %n)
  ret ptr %p
}

; == unproved
define ptr @src(i64 %n) {
  %p = call ptr @calloc(i64 1, i64 %n)
  ret ptr %p
}
define ptr @tgt(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}

; == unproved
define ptr @src(i64 %n) {
  %p = call ptr @calloc(i64 1, i64 %n)
  ret ptr %p
}
define ptr @tgt(i64 %n) {
  %less = lshr i64 %n, 1
  %p = call ptr @calloc(i64 1, i64 %less)
  ret ptr %p
}

; == proved
define void @src(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; == unproved
define void @src(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  ret void
}

; == unproved
define i8 @src(ptr %p, ptr %q) {
  %r = load i8, ptr %q
  call void @free(ptr %p)
  ret i8 %r
}
define i8 @tgt(ptr %p, ptr %q) {
  call void @free(ptr %p)
  %r = load i8, ptr %q
  ret i8 %r
}

; == proved
define void @src() {
  call void @free(ptr null)
  ret void
}
define void @tgt() {
  ret void
}

; == proved
define ptr @src() {
  %p = call ptr @realloc(ptr null, i64 4)
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

; == unproved
define ptr @src(ptr %old) {
  %p = call ptr @realloc(ptr %old, i64 4)
  ret ptr %p
}
define ptr @tgt(ptr %old) {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

; == proved
define void @src(ptr %p) {
  load i8, ptr %p
  call void @other() nofree
  ret void
}
define void @tgt(ptr %p) {
  call void @other() nofree
  load i8, ptr %p
  ret void
}

; == unproved
define void @src(ptr %p) {
  load i8, ptr %p
  call void @other()
  ret void
}
define void @tgt(ptr %p) {
  call void @other()
  load i8, ptr %p
  ret void
}

; == proved
define i8 @src() {
  %p = call ptr @make()
  store i8 1, ptr %p
  call void @other()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt() {
  %p = call ptr @make()
  store i8 1, ptr %p
  call void @other()
  ret i8 1
}

; == unproved
define i8 @src() {
  %p = call ptr @make()
  call void @use(ptr %p)
  store i8 1, ptr %p
  call void @other()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt() {
  %p = call ptr @make()
  call void @use(ptr %p)
  store i8 1, ptr %p
  call void @other()
  ret i8 1
}

; == unproved
define i8 @src() {
  %p = call ptr @find(i64 1)
  store i8 1, ptr %p
  call void @other()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt() {
  %p = call ptr @find(i64 1)
  store i8 1, ptr %p
  call void @other()
  ret i8 1
}

; == unproved
; Both blocks come from the first call on their path.
define i8 @src(i1 %c) {
  br i1 %c, label %own, label %shared
own:
  %a = call ptr @make()
  ret i8 0
shared:
  %p = call ptr @make()
  call void @use(ptr %p)
  store i8 1, ptr %p
  call void @other()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(i1 %c) {
  br i1 %c, label %own, label %shared
own:
  %a = call ptr @make()
  ret i8 0
shared:
  %p = call ptr @make()
  call void @use(ptr %p)
  store i8 1, ptr %p
  call void @other()
  ret i8 1
}

; == unproved
define i8 @src(i1 %c) {
  br i1 %c, label %shared, label %own
own:
  %a = call ptr @make()
  ret i8 0
shared:
  %p = call ptr @make()
  call void @use(ptr %p)
  store i8 1, ptr %p
  call void @other()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(i1 %c) {
  br i1 %c, label %shared, label %own
own:
  %a = call ptr @make()
  ret i8 0
shared:
  %p = call ptr @make()
  call void @use(ptr %p)
  store i8 1, ptr %p
  call void @other()
  ret i8 1
}

; == proved
define ptr @src() {
  %p = call ptr @find(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call dereferenceable_or_null(8) ptr @find(i64 8)
  ret ptr %p
}

; == unproved
define ptr @src() {
  %p = call ptr @find(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call dereferenceable_or_null(9) ptr @find(i64 8)
  ret ptr %p
}

; == unproved
define ptr @src() {
  %p = call ptr @find(i64 8)
  ret ptr %p
}
define ptr @tgt() {
  %p = call dereferenceable(8) ptr @find(i64 8)
  ret ptr %p
}

; == proved
define i8 @src(i32 %n) {
  %p = alloca i8, i32 %n
  store i8 7, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(i32 %n) {
  ret i8 7
}

; == unproved
; It may have no bytes.
define i8 @src(i32 %n) {
  ret i8 7
}
define i8 @tgt(i32 %n) {
  %p = alloca i8, i32 %n
  store i8 7, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; == unproved
define void @src() {
  %n = freeze i8 poison
  %p = alloca i8, i8 %n
  call void @use(ptr %p)
  ret void
}
define void @tgt() {
  ret void
}

; A block may change its type, so the source is well defined.
; == unproved
define ptr @src() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p, !tbaa !{!90, !90, i64 0}
  store float 2.0, ptr %p, !tbaa !{!91, !91, i64 0}
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @malloc(i64 4)
  store float 3.0, ptr %p, !tbaa !{!91, !91, i64 0}
  ret ptr %p
}
!90 = !{!"int", !92, i64 0}
!91 = !{!"float", !92, i64 0}
!92 = !{!"root"}
