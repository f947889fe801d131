; What other modules see, beside the behaviour of functions.
; RUN: %pairs %s

; == inconclusive: @methods has a different initializer
@methods = constant [2 x ptr] [ptr @get, ptr @set]
declare void @get()
declare void @set()
; --
@methods = constant [2 x ptr] [ptr @set, ptr @get]
declare void @get()
declare void @set()

; == inconclusive: @greeting has a different initializer
@greeting = global ptr @text
@text = private constant [2 x i8] c"a\00"
; --
@greeting = global ptr @text
@text = private constant [2 x i8] c"b\00"

; == ok
; The same address in other words, and a constant that was merged.
@second = global ptr getelementptr ([2 x i16], ptr @a, i64 0, i64 1)
@a = private unnamed_addr constant [2 x i16] [i16 1, i16 2]
@b = private unnamed_addr constant [2 x i16] [i16 1, i16 2]
; --
@second = global ptr getelementptr (i8, ptr @b, i64 2)
@b = private unnamed_addr constant [2 x i16] [i16 1, i16 2]

; == inconclusive: @count is not defined
@count = global i32 0
@other = global i32 0
; --
@other = global i32 0

; == inconclusive: @count has `weak` linkage
@count = global i32 0
; --
@count = weak global i32 0

; == inconclusive: @count is less aligned
@count = global i32 0, align 16
; --
@count = global i32 0, align 4

; == ok
@count = global i32 0, align 4
; --
@count = local_unnamed_addr global i32 0, align 16

; == inconclusive: @count is constant
@count = global i32 0
; --
@count = constant i32 0

; == inconclusive: @name aliases something else
@a = global i32 0
@b = global i32 0
@name = alias i32, ptr @a
; --
@a = global i32 0
@b = global i32 0
@name = alias i32, ptr @b

; == inconclusive: starting the program leaves 0 at offset 0 of @ready in place of 5
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @setup, ptr null }]
@ready = global i32 0
define internal void @setup() {
  store i32 5, ptr @ready
  ret void
}
; --
@ready = global i32 0

; == ok
; A constructor may be run at compile time.
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @setup, ptr null }]
@ready = global i32 0
define internal void @setup() {
  store i32 5, ptr @ready
  ret void
}
; --
@ready = global i32 5

; == inconclusive: lists different destructors
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @flush, ptr null }]
declare void @flush()
; --
declare void @flush()

; == inconclusive: @f has a different visibility
define void @f() {
  ret void
}
; --
define hidden void @f() {
  ret void
}

; == inconclusive: @f is less aligned
define void @f() align 64 {
  ret void
}
; --
define void @f() {
  ret void
}

; == inconclusive: @src has a different calling convention or ABI attributes
define zeroext i1 @src() {
  ret i1 true
}
define i1 @tgt() {
  ret i1 true
}

; == inconclusive: @f has a different calling convention or ABI attributes
define void @f(ptr byval(i64) align 16 %p) {
  ret void
}
; --
define void @f(ptr byval(i64) align 8 %p) {
  ret void
}

; == inconclusive: @f calls @take with a different calling convention
declare void @take(i8 signext)
define void @f(i8 %x) {
  call void @take(i8 signext %x)
  ret void
}
; --
declare void @take(i8)
define void @f(i8 %x) {
  call void @take(i8 %x)
  ret void
}

; == miscompile: @tgt_neg returns
define i8 @src(i8 %x) {
  ret i8 %x
}
define i8 @tgt(i8 %x) {
  ret i8 %x
}
define i8 @src_neg(i8 %x) {
  %r = sub i8 0, %x
  ret i8 %r
}
define i8 @tgt_neg(i8 %x) {
  ret i8 %x
}

; == inconclusive: @src2 has no matching @src or @tgt
define void @src() {
  ret void
}
define void @tgt() {
  ret void
}
define void @src2() {
  ret void
}
