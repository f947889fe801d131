; RUN: %markers %s

target triple = "x86_64-pc-linux-gnu"

@pair = global [2 x i32] zeroinitializer, align 8
@kept = global ptr null
declare i32 @puts(ptr)

define void @move(ptr noalias %to, ptr %from) { ; <- same_argument
  %x = load i32, ptr %from ; <- same_argument
  store i32 %x, ptr %to ; <~ same_argument: broken-noalias read through another pointer and then written through it
  ret void
}

define void @good.neighbours() {
  call void @move(ptr @pair, ptr getelementptr (i8, ptr @pair, i64 4))
  call void @move(ptr getelementptr (i8, ptr @pair, i64 4), ptr @pair)
  ret void
}

define void @bad.same_argument() {
  ; The calls before it get the fast path ready.
  call void @good.neighbours()
  call void @move(ptr @pair, ptr @pair) ; <- same_argument
  ret void
}

define i32 @sum(ptr noalias %a, ptr noalias %b) {
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  store ptr null, ptr @kept
  ret i32 %y
}

define void @good.only_read() {
  call i32 @sum(ptr @pair, ptr @pair)
  ret void
}

define void @clear_global() {
  store i8 0, ptr getelementptr (i8, ptr @pair, i64 3) ; <~ callee_writes_global: broken-noalias
  ret void
}

define void @read_then_clear(ptr noalias %p) {
  load i32, ptr %p ; <- callee_writes_global
  call void @clear_global()
  ret void
}

define void @bad.callee_writes_global() {
  call void @read_then_clear(ptr @pair)
  ret void
}

define ptr @next(ptr noalias %p) {
  store i32 1, ptr %p
  ret ptr %p
}

; A copy stays based on the argument, whichever way it goes.
define void @travel(ptr noalias %p) {
  %box = alloca [2 x ptr]
  store i32 1, ptr %p
  %back = call ptr @next(ptr %p)
  store ptr %back, ptr @kept
  call void @llvm.memcpy(ptr %box, ptr @kept, i64 8, i1 false)
  %copy = load ptr, ptr %box
  store i32 2, ptr %copy
  %number = ptrtoint ptr %p to i64
  %remade = inttoptr i64 %number to ptr
  store i32 3, ptr %remade
  ret void
}

define void @good.copies() {
  call void @travel(ptr @pair)
  %old = load ptr, ptr @kept
  call void @move(ptr getelementptr (i8, ptr @pair, i64 4), ptr %old)
  ret void
}

define void @use_kept(ptr noalias %p) {
  store i32 1, ptr %p
  %old = load ptr, ptr @kept
  load i32, ptr %old ; <~ copy_from_earlier_call: broken-noalias
  ret void
}

define void @bad.copy_from_earlier_call() {
  call void @travel(ptr @pair)
  call void @use_kept(ptr @pair)
  ret void
}

define void @print_other(ptr noalias %p) {
  store i8 0, ptr %p
  call i32 @puts(ptr @pair) ; <~ libc: broken-noalias
  ret void
}

define void @bad.libc() {
  call void @print_other(ptr @pair)
  ret void
}

define void @both(ptr %a, ptr %b) {
  store i32 1, ptr %a
  store i32 2, ptr %b ; <~ on_the_call: broken-noalias
  ret void
}

define void @bad.on_the_call() {
  call void @both(ptr @pair, ptr @pair)
  call void @both(ptr noalias @pair, ptr @pair) ; <- on_the_call
  ret void
}

define void @count_down(ptr noalias %p, i32 %n) {
  store i32 %n, ptr %p
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %fewer = sub i32 %n, 1
  call void @count_down(ptr %p, i32 %fewer)
  load i32, ptr %p
  br label %done
done:
  ret void
}

define void @good.deep() {
  call void @count_down(ptr @pair, i32 5000)
  ret void
}

define void @peek(ptr noalias writable dereferenceable(4) %p) {
  store i32 1, ptr getelementptr (i8, ptr @pair, i64 4)
  load i8, ptr %p
  load i8, ptr @pair ; <~ implied_store: broken-noalias
  ret void
}

define void @bad.implied_store() {
  call void @peek(ptr @pair)
  ret void
}

define void @scoped(ptr %a, ptr %b) {
  store i32 1, ptr %a, !alias.scope !2 ; <- scopes
  load i32, ptr %b, !noalias !2 ; <~ scopes: broken-alias-scope
  ret void
}

define void @good.scopes_of_two_calls() {
  call void @scoped(ptr @pair, ptr getelementptr (i8, ptr @pair, i64 4))
  call void @scoped(ptr getelementptr (i8, ptr @pair, i64 4), ptr @pair)
  ret void
}

define void @bad.scopes() {
  call void @scoped(ptr @pair, ptr @pair)
  ret void
}

define void @good.scope_declared_again() {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr @pair, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  load i32, ptr @pair, !noalias !2
  ret void
}

define void @good.other_scope() {
  store i32 1, ptr @pair, !alias.scope !5
  load i32, ptr @pair, !noalias !2
  ret void
}

define void @set(ptr %p) {
  store i32 1, ptr %p ; <~ scope_on_call: broken-alias-scope
  ret void
}

define void @bad.scope_on_call() {
  load i32, ptr @pair, !alias.scope !2 ; <- scope_on_call
  call void @set(ptr @pair), !noalias !2
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = distinct !{!3, !0}
!5 = !{!1, !3}
