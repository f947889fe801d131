; RUN: %markers %s

target triple = "x86_64-pc-linux-gnu"

@word = global i64 0
@other = global i64 0

define void @bad.punned() {
  store float 1.0, ptr @word, !tbaa !11 ; <- punned
  load i32, ptr @word, !tbaa !10 ; <~ punned: broken-tbaa as `int`, but it was stored as `float`
  ret void
}

define void @bad.local() {
  %x = alloca i32
  store i32 1, ptr %x, !tbaa !11 ; <- local
  load i32, ptr %x, !tbaa !10 ; <~ local: broken-tbaa
  ret void
}

define void @bad.last_byte() {
  store i64 1, ptr @word, !tbaa !10
  store i8 1, ptr getelementptr (i8, ptr @word, i64 7), !tbaa !11 ; <- last_byte
  load i32, ptr @word, !tbaa !10
  load i64, ptr @word, !tbaa !10 ; <~ last_byte: broken-tbaa
  ret void
}

define void @bad.members() {
  store i32 1, ptr @word, !tbaa !13
  load i32, ptr @word, !tbaa !14 ; <~ members: broken-tbaa `int` at offset 4 of `Pair`
  ret void
}

define void @good.compatible() {
  store i32 1, ptr @word, !tbaa !13
  load i32, ptr @word, !tbaa !10
  load i8, ptr @word, !tbaa !12
  load float, ptr @word
  store i8 1, ptr @word, !tbaa !12
  load i32, ptr @word, !tbaa !13
  ret void
}

define void @good.retyped() {
  store float 1.0, ptr @word, !tbaa !11
  store i32 1, ptr @word, !tbaa !10
  load i32, ptr @word, !tbaa !10
  ret void
}

define void @good.cleared() {
  %x = alloca [4 x i8], align 4
  store float 1.0, ptr @word, !tbaa !11
  call void @llvm.memcpy(ptr @other, ptr @word, i64 4, i1 false)
  load i32, ptr @other, !tbaa !10
  store i32 0, ptr @word
  load i32, ptr @word, !tbaa !10
  call void @llvm.lifetime.start(ptr %x)
  store float 1.0, ptr %x, !tbaa !11
  call void @llvm.lifetime.end(ptr %x)
  call void @llvm.lifetime.start(ptr %x)
  load i32, ptr %x, !tbaa !10
  ret void
}

define void @bad.invariant_load() {
  load i64, ptr @word, !invariant.load !{} ; <- invariant_load
  store i8 1, ptr @word ; <~ invariant_load: broken-invariant
  ret void
}

define void @good.invariant_load() {
  store i32 5, ptr @word
  load i32, ptr @word, !invariant.load !{}
  store i32 5, ptr @word
  store i32 6, ptr getelementptr (i8, ptr @word, i64 4)
  ret void
}

define void @bad.invariant_start() {
  call ptr @llvm.invariant.start(i64 8, ptr @word) ; <- invariant_start
  call void @llvm.memset(ptr @word, i8 1, i64 8, i1 false) ; <~ invariant_start: broken-invariant
  ret void
}

define void @good.invariant_ended() {
  %start = call ptr @llvm.invariant.start(i64 8, ptr @word)
  call void @llvm.invariant.end(ptr %start, i64 8, ptr @word)
  store i64 1, ptr @word
  ret void
}

define void @bad.immutable_tag() {
  load i32, ptr @word, !tbaa !{!2, !2, i64 0, i64 1} ; <- immutable_tag
  store i32 1, ptr @word, !tbaa !10 ; <~ immutable_tag: broken-invariant
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"Pair", !2, i64 0, !2, i64 4}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
