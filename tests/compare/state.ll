; RUN: %pairs %s
; Internal globals change between calls, and during unknown ones.
@level = internal global i8 0
declare void @unknown()
declare void @leaf() nocallback
define void @set(i8 noundef %to) {
  store i8 %to, ptr @level
  ret void
}
define i8 @get() {
  %r = load i8, ptr @level
  ret i8 %r
}

; == miscompile+test: after a call to @src()
@seen = internal global i1 false
define i1 @src() {
  %r = load i1, ptr @seen
  store i1 true, ptr @seen
  ret i1 %r
}
define i1 @tgt() {
  store i1 true, ptr @seen
  ret i1 false
}

; == miscompile+test: after a call to @set(
define i8 @src() {
  %r = load i8, ptr @level
  ret i8 %r
}
define i8 @tgt() {
  ret i8 0
}

; == ok
; No sequence of calls makes it odd.
@even = internal global i8 0
define i8 @src() {
  %old = load i8, ptr @even
  %new = add i8 %old, 2
  store i8 %new, ptr @even
  %r = and i8 %new, 1
  ret i8 %r
}
define i8 @tgt() {
  %old = load i8, ptr @even
  %new = add i8 %old, 2
  store i8 %new, ptr @even
  ret i8 0
}

; == miscompile+test: call to @unknown calls @set(
define i8 @src() {
  %before = load i8, ptr @level
  call void @unknown()
  %r = load i8, ptr @level
  ret i8 %r
}
define i8 @tgt() {
  %before = load i8, ptr @level
  call void @unknown()
  ret i8 %before
}

; == ok
define i8 @src() {
  %before = load i8, ptr @level
  call void @leaf()
  %r = load i8, ptr @level
  ret i8 %r
}
define i8 @tgt() {
  %before = load i8, ptr @level
  call void @leaf()
  ret i8 %before
}

; == miscompile: has @get return 0 in place of 1 when it is called back
define void @src() {
  store i8 1, ptr @level
  call void @unknown() nounwind
  store i8 0, ptr @level
  ret void
}
define void @tgt() {
  call void @unknown() nounwind
  store i8 0, ptr @level
  ret void
}

; == miscompile: weak symbols are null
declare extern_weak void @hook()
define void @src() {
  %exists = icmp ne ptr @hook, null
  br i1 %exists, label %call, label %out
call:
  call void @hook()
  br label %out
out:
  ret void
}
define void @tgt() {
  call void @hook()
  ret void
}

; == ok
@option = extern_weak global i8
define i8 @src() {
  %value = load i8, ptr @option
  %exists = icmp ne ptr @option, null
  %r = select i1 %exists, i8 %value, i8 0
  ret i8 %r
}
define i8 @tgt() {
  %value = load i8, ptr @option
  ret i8 %value
}
