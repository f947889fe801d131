; RUN: %pairs %s
; Proofs about calls to unknown functions, each with its near misses.
target triple = "x86_64-unknown-linux-gnu"
@a = global i8 0
@b = global i8 0
declare i8 @peek(ptr) nounwind willreturn memory(argmem: read)
declare i8 @look() nounwind willreturn memory(read)
declare i8 @search() nounwind memory(read)
declare i8 @check(i8) memory(read)
declare i8 @hidden() nounwind willreturn memory(inaccessiblemem: read)
declare void @tick() nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @borrow(ptr captures(none))
declare void @keep(ptr)
declare i8 @first()
declare i8 @second()

; == proved
define i8 @src() {
  %x = call i8 @peek(ptr @a)
  store i8 1, ptr @b
  %y = call i8 @peek(ptr @a)
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt() {
  %x = call i8 @peek(ptr @a)
  store i8 1, ptr @b
  ret i8 0
}

; == unproved
define i8 @src() {
  %x = call i8 @peek(ptr @a)
  store i8 1, ptr @a
  %y = call i8 @peek(ptr @a)
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt() {
  %x = call i8 @peek(ptr @a)
  store i8 1, ptr @a
  ret i8 0
}

; == unproved
define i8 @src(ptr noundef %p) {
  %x = call i8 @peek(ptr @a)
  store i8 1, ptr %p
  %y = call i8 @peek(ptr @a)
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt(ptr noundef %p) {
  %x = call i8 @peek(ptr @a)
  store i8 1, ptr %p
  ret i8 0
}

; == unproved
define i8 @src() {
  %x = call i8 @peek(ptr @a)
  call void @llvm.memcpy(ptr @a, ptr @b, i64 1, i1 false)
  %y = call i8 @peek(ptr @a)
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt() {
  %x = call i8 @peek(ptr @a)
  call void @llvm.memcpy(ptr @a, ptr @b, i64 1, i1 false)
  ret i8 0
}

; == unproved
define i8 @src() {
  %x = call i8 @look()
  store i8 1, ptr @b
  %y = call i8 @look()
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt() {
  %x = call i8 @look()
  store i8 1, ptr @b
  ret i8 0
}

; == proved
define i8 @src() {
  %x = call i8 @peek(ptr @a)
  call void @tick()
  %y = call i8 @peek(ptr @a)
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt() {
  %x = call i8 @peek(ptr @a)
  call void @tick()
  ret i8 0
}

; == unproved
define i8 @src() {
  %x = call i8 @hidden()
  call void @tick()
  %y = call i8 @hidden()
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt() {
  %x = call i8 @hidden()
  call void @tick()
  ret i8 0
}

; == proved
define i8 @src(i8 %n) {
  %x = call i8 @check(i8 %n)
  %y = call i8 @check(i8 %n)
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt(i8 %n) {
  %x = call i8 @check(i8 %n)
  ret i8 0
}

; == unproved
define i8 @src(i8 %n) {
  %x = call i8 @check(i8 %n)
  store i8 1, ptr @b
  %y = call i8 @check(i8 %n)
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt(i8 %n) {
  %x = call i8 @check(i8 %n)
  store i8 1, ptr @b
  ret i8 0
}

; == unproved
; Only one path has made the call before.
define i8 @src(i1 %c) {
  br i1 %c, label %early, label %late
early:
  call i8 @check(i8 0)
  br label %late
late:
  call i8 @check(i8 0)
  ret i8 0
}
define i8 @tgt(i1 %c) {
  br i1 %c, label %early, label %late
early:
  call i8 @check(i8 0)
  br label %late
late:
  ret i8 0
}

; == proved
define void @src() {
  call i8 @look()
  ret void
}
define void @tgt() {
  ret void
}

; == unproved
; It may never return.
define void @src() {
  call i8 @search()
  ret void
}
define void @tgt() {
  ret void
}

; == unproved
define void @src() {
  ret void
}
define void @tgt() {
  call i8 @look()
  ret void
}

; == unproved
define i8 @src() {
  store i8 1, ptr @a
  %r = call i8 @look()
  ret i8 %r
}
define i8 @tgt() {
  %r = call i8 @look()
  store i8 1, ptr @a
  ret i8 %r
}

; == unproved
define i8 @src(ptr noundef %p) {
  %r = call i8 @peek(ptr %p)
  store i8 1, ptr %p
  ret i8 %r
}
define i8 @tgt(ptr noundef initializes((0, 1)) %p) {
  %r = call i8 @peek(ptr %p)
  store i8 1, ptr %p
  ret i8 %r
}

; == proved
define i8 @src() {
  %p = alloca i8
  call void @borrow(ptr %p)
  store i8 1, ptr %p
  call i8 @first()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt() {
  %p = alloca i8
  call void @borrow(ptr %p)
  store i8 1, ptr %p
  call i8 @first()
  ret i8 1
}

; == unproved
define i8 @src() {
  %p = alloca i8
  call void @keep(ptr %p)
  store i8 1, ptr %p
  call i8 @first()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt() {
  %p = alloca i8
  call void @keep(ptr %p)
  store i8 1, ptr %p
  call i8 @first()
  ret i8 1
}

; == unproved
define i8 @src() {
  %p = alloca i8
  call void @borrow(ptr %p)
  store i8 1, ptr %p
  call void @borrow(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt() {
  %p = alloca i8
  call void @borrow(ptr %p)
  store i8 1, ptr %p
  call void @borrow(ptr %p)
  ret i8 1
}

; == unproved
define void @src() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @borrow(ptr %p)
  ret void
}
define void @tgt() {
  %p = alloca i8
  call void @borrow(ptr %p)
  ret void
}

; == proved
define i8 @src(ptr %callee) {
  %r = call i8 %callee()
  ret i8 %r
}
define i8 @tgt(ptr %callee) {
  %is = icmp eq ptr %callee, @first
  br i1 %is, label %direct, label %other
direct:
  %known = call i8 @first()
  ret i8 %known
other:
  %r = call i8 %callee()
  ret i8 %r
}

; == unproved
define i8 @src(ptr %callee) {
  %r = call i8 %callee()
  ret i8 %r
}
define i8 @tgt(ptr %callee) {
  %is = icmp eq ptr %callee, @first
  br i1 %is, label %direct, label %other
direct:
  %known = call i8 @second()
  ret i8 %known
other:
  %r = call i8 %callee()
  ret i8 %r
}

; == unproved
define i8 @src(ptr %callee) {
  %r = call i8 %callee()
  ret i8 %r
}
define i8 @tgt(ptr %callee) {
  %is = icmp eq ptr %callee, @first
  br i1 %is, label %direct, label %other
direct:
  %known = call i8 @first() nosync
  ret i8 %known
other:
  %r = call i8 %callee()
  ret i8 %r
}

; == proved
define i8 @src(ptr %callee) {
  %r = call i8 %callee(), !callees !{ptr @first}
  ret i8 %r
}
define i8 @tgt(ptr %callee) {
  %r = call i8 @first()
  ret i8 %r
}

; == unproved
define i8 @src(ptr %callee) {
  %r = call i8 %callee(), !callees !{ptr @first, ptr @second}
  ret i8 %r
}
define i8 @tgt(ptr %callee) {
  %r = call i8 @first()
  ret i8 %r
}

; == unproved
define i8 @src(ptr %callee) {
  %r = call i8 %callee()
  ret i8 %r
}
define i8 @tgt(ptr %callee) {
  %r = call i8 %callee(), !callees !{ptr @first}
  ret i8 %r
}

; == proved
define i32 @src(i32 %x) {
  %y = or i32 %x, 0
  %r = call i32 asm "notl $0", "=r,0"(i32 %y)
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = call i32 asm "notl $0", "=r,0"(i32 %x)
  ret i32 %r
}

; == unproved
define i32 @src(i32 %x) {
  %r = call i32 asm "notl $0", "=r,0"(i32 %x)
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = call i32 asm "negl $0", "=r,0"(i32 %x)
  ret i32 %r
}

; The pointer that is passed must itself have the alignment.
; == unproved
define internal i8 @copied(ptr byval(i8) align 8 %copy) {
  %v = load i8, ptr %copy
  ret i8 %v
}
define i8 @src(ptr noundef %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr noundef %p) {
  %v = call i8 @copied(ptr byval(i8) align 8 %p)
  ret i8 %v
}
