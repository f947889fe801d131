; RUN: %pairs %s
; Faults that testing does not find. @is.key holds of one number in 2^32, which
; steering cannot work back to.
target datalayout = "e-i64:64"

define internal i1 @is.key(i32 %x) {
  %high = lshr i32 %x, 13
  %mixed = xor i32 %x, %high
  %low = shl i32 %mixed, 7
  %hash = add i32 %mixed, %low
  %r = icmp eq i32 %hash, 1592594996
  ret i1 %r
}

; == solved: returns true in place of false
define i1 @src(i32 noundef %x) {
  ret i1 false
}
define i1 @tgt(i32 noundef %x) {
  %r = call i1 @is.key(i32 %x)
  ret i1 %r
}

; == solved: [%p+4] = i32
define void @src(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %at, !noundef !{}
  store i8 0, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %at
  %key = call i1 @is.key(i32 %x)
  %byte = zext i1 %key to i8
  store i8 %byte, ptr %p
  ret void
}

; == solved: the 1st call to @next returns
declare noundef i32 @next()
define i8 @src() {
  call i32 @next()
  ret i8 1
}
define i8 @tgt() {
  %x = call i32 @next()
  %key = call i1 @is.key(i32 %x)
  %divisor = select i1 %key, i8 0, i8 1
  %r = udiv i8 1, %divisor
  ret i8 %r
}

; == solved
; The fault lies past the bound on loops, behind a branch that must be turned.
define i32 @src(i32 noundef %x, i8 noundef %n) {
  ret i32 0
}
define i32 @tgt(i32 noundef %x, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %after
after:
  %long = icmp ugt i8 %i, 20
  br i1 %long, label %check, label %done
check:
  %key = call i1 @is.key(i32 %x)
  br i1 %key, label %wrong, label %done
wrong:
  ret i32 1
done:
  ret i32 0
}

; == solved: returns 77
; No choice among 2^64 is odd.
define i64 @src() {
  %any = freeze i64 poison
  %r = add i64 %any, %any
  ret i64 %r
}
define i64 @tgt() {
  ret i64 77
}

; == inconclusive
; Some choice explains the result, and the store is one that the callee cannot see.
declare void @fill(ptr writeonly)
define i32 @src() {
  %slot = alloca i8
  store i8 1, ptr %slot
  call void @fill(ptr %slot)
  %any = freeze i32 poison
  %r = add i32 %any, 1000
  ret i32 %r
}
define i32 @tgt() {
  %slot = alloca i8
  store i8 2, ptr %slot
  call void @fill(ptr %slot)
  ret i32 5
}

; == proved
; Testing finds no input on which the source is well defined.
define i1 @src(i32 %x) {
  %r = call i1 @is.key(i32 %x)
  call void @llvm.assume(i1 %r)
  ret i1 %r
}
define i1 @tgt(i32 %x) {
  ret i1 true
}
