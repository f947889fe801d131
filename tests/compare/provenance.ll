; RUN: %pairs %s
; Two pointers with one address may differ in what they can reach.
target datalayout = "e-i64:64"

; == miscompile: but not based on it
define ptr @src(ptr noundef %at, ptr noundef %end) {
  %done = icmp eq ptr %at, %end
  br i1 %done, label %same, label %other
same:
  ret ptr %at
other:
  ret ptr null
}
define ptr @tgt(ptr noundef %at, ptr noundef %end) {
  %done = icmp eq ptr %at, %end
  %r = select i1 %done, ptr %end, ptr null
  ret ptr %r
}

; == miscompile: is not based on it
define i8 @src(ptr noundef %a, ptr noundef %b) {
  %same = icmp eq ptr %a, %b
  br i1 %same, label %read, label %skip
read:
  %r = load i8, ptr %b
  ret i8 %r
skip:
  ret i8 0
}
define i8 @tgt(ptr noundef %a, ptr noundef %b) {
  %same = icmp eq ptr %a, %b
  br i1 %same, label %read, label %skip
read:
  %r = load i8, ptr %a
  ret i8 %r
skip:
  ret i8 0
}

; == ok
; GVN does this with the address of a global.
@sentinel = global i64 0
define ptr @src(ptr noundef %p) {
  %same = icmp eq ptr %p, @sentinel
  %r = select i1 %same, ptr %p, ptr null
  ret ptr %r
}
define ptr @tgt(ptr noundef %p) {
  %same = icmp eq ptr %p, @sentinel
  %r = select i1 %same, ptr @sentinel, ptr null
  ret ptr %r
}

; == miscompile: leaves a pointer with different provenance at %slot
define void @src(ptr %slot, ptr %p) {
  store ptr %p, ptr %slot
  ret void
}
define void @tgt(ptr %slot, ptr %p) {
  %address = ptrtoint ptr %p to i64
  %copy = getelementptr i8, ptr null, i64 %address
  store ptr %copy, ptr %slot
  ret void
}

; == ok
; An integer that a pointer went into leads back to it.
define void @src(ptr %slot, ptr %p) {
  store ptr %p, ptr %slot
  ret void
}
define void @tgt(ptr %slot, ptr %p) {
  %address = ptrtoint ptr %p to i64
  %copy = inttoptr i64 %address to ptr
  store ptr %copy, ptr %slot
  ret void
}

; == miscompile: passes a pointer with different provenance
declare void @use(ptr)
define void @src(ptr %base, ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt(ptr %base, ptr %p) {
  %from = ptrtoint ptr %base to i64
  %to = ptrtoint ptr %p to i64
  %distance = sub i64 %to, %from
  %same = getelementptr i8, ptr %base, i64 %distance
  call void @use(ptr %same)
  ret void
}

; == ok
; InstCombine folds the round trip, whatever the pointer is based on.
define i8 @src(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  %address = ptrtoint ptr %q to i64
  %copy = inttoptr i64 %address to ptr
  %r = load i8, ptr %copy
  ret i8 %r
}
define i8 @tgt(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}
