; RUN: %pairs %s

; == ok: no function has changed
define i32 @f(i32 %x) #1 {
  ret i32 %x
}
attributes #1 = { nounwind }
; --
define i32 @f(i32 %x) #7 {
  ret i32 %x
}
attributes #7 = { nounwind }

; == ok
; Its one caller passes 3, and a pass may rely on that.
define internal i32 @scale(i32 %x, i32 %by) {
  %r = mul i32 %x, %by
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @scale(i32 %x, i32 3)
  ret i32 %r
}
; --
define internal fastcc i32 @scale(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call fastcc i32 @scale(i32 %x)
  ret i32 %r
}

; == miscompile+test: the transformed @f returns 4 in place of 3
define internal i32 @scale(i32 %x, i32 %by) {
  %r = mul i32 %x, %by
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @scale(i32 %x, i32 3)
  ret i32 %r
}
; --
define internal i32 @scale(i32 %x, i32 %by) {
  %r = shl i32 %x, 2
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @scale(i32 %x, i32 3)
  ret i32 %r
}

; == inconclusive: @rare was never run
define internal i32 @rare() {
  ret i32 1
}
define i32 @f(i32 noundef %x) {
  %square = mul i32 %x, %x
  %never = icmp eq i32 %square, 2
  br i1 %never, label %call, label %out
call:
  %r = call i32 @rare()
  ret i32 %r
out:
  ret i32 0
}
; --
define internal i32 @rare() {
  ret i32 2
}
define i32 @f(i32 noundef %x) {
  %square = mul i32 %x, %x
  %never = icmp eq i32 %square, 2
  br i1 %never, label %call, label %out
call:
  %r = call i32 @rare()
  ret i32 %r
out:
  ret i32 0
}

; == ok
; Nothing outside can change an internal global.
@size = internal global i32 8
define i32 @f() {
  %r = load i32, ptr @size
  ret i32 %r
}
; --
define i32 @f() {
  ret i32 8
}

; == inconclusive: not visible outside the module
@count = internal global i32 0
define i32 @f() {
  %old = load i32, ptr @count
  store i32 1, ptr @count
  ret i32 %old
}
; --
@count = internal global i32 0
define i32 @f() {
  %old = load i32, ptr @count
  store i32 2, ptr @count
  ret i32 %old
}

; == ok
; A copy of another module's table is still that table when it is dropped.
@table = available_externally unnamed_addr constant [2 x i64] [i64 1, i64 2]
define void @f(ptr %object) {
  store ptr @table, ptr %object
  ret void
}
; --
@table = external unnamed_addr constant [2 x i64]
define void @f(ptr %object) {
  store ptr @table, ptr %object
  ret void
}

; == ok
@a = private unnamed_addr constant [3 x i8] c"hi\00"
@b = private unnamed_addr constant [3 x i8] c"hi\00"
declare void @show(ptr)
define void @f() {
  call void @show(ptr @a)
  call void @show(ptr @b)
  ret void
}
; --
@b = private unnamed_addr constant [3 x i8] c"hi\00"
declare void @show(ptr)
define void @f() {
  call void @show(ptr @b)
  call void @show(ptr @b)
  ret void
}

; == inconclusive: @version has a different initializer
@version = global i32 1
; --
@version = global i32 2

; == inconclusive: @f has no body in the transformed module
define void @f() {
  ret void
}
; --
declare void @f()
