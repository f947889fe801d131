; RUN: %markers %s
; A callee is held to the attributes of the call as it is to its own.

@count = global i32 0
@kept = global ptr null
@target = global ptr @set

define void @set(ptr %p) {
  store i32 1, ptr %p ; <~ readonly: broken-effects ; <~ memory: broken-effects ; <~ indirect: broken-effects ; <~ argmem: broken-effects
  ret void
}

define i32 @get(ptr %p) {
  %x = load i32, ptr %p ; <~ readnone: broken-effects ; <~ writeonly: broken-effects
  ret i32 %x
}

define void @keep(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

define void @both(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q ; <~ noalias: broken-noalias
  ret void
}

define ptr @nothing(ptr %p) {
  ret ptr null ; <~ returned: broken-attribute
}

define void @good.all_true() {
  %other = alloca i32
  call void @set(ptr writeonly captures(none) @count) memory(argmem: write)
  call noundef i32 @get(ptr readonly @count) memory(read) willreturn nounwind
  call void @both(ptr noalias @count, ptr noalias %other)
  ret void
}

; In each, a call with no attributes comes first, so that the next could take the fast path.
define void @bad.readonly() {
  call void @set(ptr @count)
  call void @set(ptr readonly @count) ; <- readonly
  ret void
}

define void @bad.memory() {
  call void @set(ptr @count)
  call void @set(ptr @count) memory(read) ; <- memory
  ret void
}

define void @bad.argmem() {
  call void @set(ptr @count)
  call void @set(ptr @count) memory(readwrite, argmem: read)
  ret void
}

define void @bad.indirect() {
  %callee = load ptr, ptr @target
  call void %callee(ptr @count)
  call void %callee(ptr readonly @count)
  ret void
}

define void @bad.readnone() {
  call i32 @get(ptr @count)
  call i32 @get(ptr readnone @count)
  ret void
}

define void @bad.writeonly() {
  call i32 @get(ptr @count)
  call noundef i32 @get(ptr writeonly @count)
  ret void
}

define void @bad.captures() {
  call void @keep(ptr @count)
  call void @keep(ptr captures(none) @count)
  %p = load ptr, ptr @kept
  store i32 1, ptr %p ; <~ captures: broken-captures
  ret void
}

define void @bad.noalias() {
  call void @both(ptr @count, ptr @count)
  call void @both(ptr noalias @count, ptr @count)
  ret void
}

define void @bad.returned() {
  call ptr @nothing(ptr @count)
  call ptr @nothing(ptr returned @count)
  ret void
}

define void @bad.result() {
  call ptr @nothing(ptr @count)
  call noundef nonnull ptr @nothing(ptr @count) ; <~ result: broken-attribute
  ret void
}

define void @bad.noreturn() {
  call ptr @nothing(ptr @count)
  call ptr @nothing(ptr @count) noreturn ; <~ noreturn: broken-attribute
  ret void
}
