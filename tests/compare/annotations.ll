; RUN: %pairs %s
; What the target adds must be true.
target datalayout = "e-i64:64"
@kept = external global ptr
declare void @unknown(ptr)
declare noalias ptr @malloc(i64)
!0 = !{!"types"}
!1 = !{!"short", !0, i64 0}
!2 = !{!"half", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}

; == miscompile: accessed as `short` and as `half`
define i16 @src(ptr %from, ptr %to) {
  %old = load i16, ptr %from, !tbaa !3
  store i16 0, ptr %to
  ret i16 %old
}
define i16 @tgt(ptr %from, ptr %to) {
  %old = load i16, ptr %from, !tbaa !3
  store i16 0, ptr %to, !tbaa !4
  ret i16 %old
}

; == ok
; A load that is speculated may keep its tag.
define i16 @src(ptr align 2 dereferenceable(2) %from, ptr %to, i1 noundef %wanted) {
  store i16 0, ptr %to, !tbaa !4
  br i1 %wanted, label %read, label %skip
read:
  %value = load i16, ptr %from, !tbaa !3
  ret i16 %value
skip:
  ret i16 0
}
define i16 @tgt(ptr align 2 dereferenceable(2) %from, ptr %to, i1 noundef %wanted) {
  store i16 0, ptr %to, !tbaa !4
  %value = load i16, ptr %from, !tbaa !3
  %r = select i1 %wanted, i16 %value, i16 0
  ret i16 %r
}

; == miscompile: alias scopes
define i8 @src(ptr %a, ptr %b) {
  store i8 1, ptr %a
  %r = load i8, ptr %b
  ret i8 %r
}
define i8 @tgt(ptr %a, ptr %b) {
  store i8 1, ptr %a, !alias.scope !7
  %r = load i8, ptr %b, !noalias !7
  ret i8 %r
}

; == ok
define i8 @src(ptr noalias %a, ptr %b) {
  store i8 1, ptr %a
  %r = load i8, ptr %b
  ret i8 %r
}
define i8 @tgt(ptr %a, ptr %b) {
  store i8 1, ptr %a, !alias.scope !7
  %r = load i8, ptr %b, !noalias !7
  ret i8 %r
}

; == miscompile: marked invariant
define i8 @src(ptr %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(ptr %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %p, !invariant.load !{}
  ret i8 %r
}

; == inconclusive: memory that the caller may later change
define i8 @src(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(ptr %p) {
  %r = load i8, ptr %p, !invariant.load !{}
  ret i8 %r
}

; == ok
@fixed = external constant i8
define i8 @src() {
  %r = load i8, ptr @fixed
  ret i8 %r
}
define i8 @tgt() {
  %r = load i8, ptr @fixed, !invariant.load !{}
  ret i8 %r
}

; == miscompile: a copy of a pointer that `captures` forbids
define ptr @src(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 1
  ret ptr %next
}
define ptr @tgt(ptr captures(address) %p) {
  %next = getelementptr i8, ptr %p, i64 1
  ret ptr %next
}

; == ok
define ptr @src(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 1
  ret ptr %next
}
define ptr @tgt(ptr captures(ret: address, provenance) %p) {
  %next = getelementptr i8, ptr %p, i64 1
  ret ptr %next
}

; == inconclusive: adds `captures(none)` to @tgt
define void @src(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}
define void @tgt(ptr captures(none) %p) {
  call void @unknown(ptr %p)
  ret void
}

; == inconclusive: adds `captures(none)` to @tgt
define i64 @src(ptr %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
define i64 @tgt(ptr captures(none) %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; == miscompile: memory that was there before
define ptr @src() {
  %r = load ptr, ptr @kept
  ret ptr %r
}
define noalias ptr @tgt() {
  %r = load ptr, ptr @kept
  ret ptr %r
}

; == miscompile: also leaves that pointer in memory
define ptr @src() {
  %r = call ptr @malloc(i64 8)
  store ptr %r, ptr @kept
  ret ptr %r
}
define noalias ptr @tgt() {
  %r = call ptr @malloc(i64 8)
  store ptr %r, ptr @kept
  ret ptr %r
}

; == ok
define ptr @src() {
  %r = call ptr @malloc(i64 8)
  ret ptr %r
}
define noalias ptr @tgt() {
  %r = call ptr @malloc(i64 8)
  ret ptr %r
}

; == miscompile: marked `readonly`
define void @src(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @unknown(ptr readonly %p)
  ret void
}

; == ok
; The inliner hands such an attribute on to the calls that it brings in.
define void @src(ptr readonly %p) {
  call void @unknown(ptr %p)
  ret void
}
define void @tgt(ptr readonly %p) {
  call void @unknown(ptr readonly %p)
  ret void
}

; == inconclusive: adds `nofree` to @tgt
define void @src(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}
define void @tgt(ptr %p) nofree {
  call void @unknown(ptr %p)
  ret void
}

; == inconclusive: adds `norecurse` to @tgt
define void @src(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}
define void @tgt(ptr %p) norecurse {
  call void @unknown(ptr %p)
  ret void
}

; == inconclusive: adds `nosync` to @tgt
define void @src(ptr %p) {
  store atomic i8 1, ptr %p release, align 1
  ret void
}
define void @tgt(ptr %p) nosync {
  store atomic i8 1, ptr %p release, align 1
  ret void
}

; == inconclusive: adds `speculatable` to @tgt
define i8 @src(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  ret i8 %r
}
define i8 @tgt(i8 %x, i8 %y) speculatable {
  %r = udiv i8 %x, %y
  ret i8 %r
}

; == proved
define i8 @src(i8 %x) {
  %r = udiv i8 %x, 3
  ret i8 %r
}
define i8 @tgt(i8 %x) nofree norecurse nosync {
  %r = udiv i8 %x, 3
  ret i8 %r
}

; == ok
define i8 @src(i8 %x) {
  %r = udiv i8 %x, 3
  ret i8 %r
}
define i8 @tgt(i8 %x) nocallback speculatable {
  %r = udiv i8 %x, 3
  ret i8 %r
}

; == inconclusive: adds `nosync` to @other
declare void @other()
define void @f() {
  call void @other()
  ret void
}
; --
declare void @other() nosync
define void @f() {
  call void @other()
  ret void
}

; == inconclusive: adds `arcp`
define float @src(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}
define float @tgt(float %x, float %y) {
  %r = fdiv arcp float %x, %y
  ret float %r
}

; == ok
declare void @risky()
define void @src(ptr noalias writable dead_on_unwind align 4 dereferenceable(4) %out) {
  call void @risky()
  store i32 1, ptr %out
  ret void
}
define void @tgt(ptr noalias writable dead_on_unwind align 4 dereferenceable(4) %out) {
  store i32 1, ptr %out
  call void @risky()
  ret void
}

; == miscompile: throws
declare void @risky()
define void @src(ptr noalias writable align 4 dereferenceable(4) %out) {
  call void @risky()
  store i32 1, ptr %out
  ret void
}
define void @tgt(ptr noalias writable align 4 dereferenceable(4) %out) {
  store i32 1, ptr %out
  call void @risky()
  ret void
}

; == inconclusive: adds `captures(none)` to a call to @unknown
define void @src(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @unknown(ptr captures(none) %p)
  ret void
}

; == inconclusive: adds `nofree` to a call to @unknown
define void @src(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @unknown(ptr %p) nofree
  ret void
}

; == ok
define void @src(ptr %p) {
  %same = getelementptr i8, ptr %p, i64 0
  call void @unknown(ptr captures(none) %same) nofree
  ret void
}
define void @tgt(ptr %p) {
  call void @unknown(ptr captures(none) %p) nofree
  ret void
}
