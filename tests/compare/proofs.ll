; RUN: %pairs %s
; `proved` is for an encoding that is exact and complete. Most that are only
; `tested` are wrong in a way that no run shows, and must never be proved.
target datalayout = "e-i64:64"
declare void @use(ptr)

; == proved
define i32 @src(i32 %x) {
  %r = mul nuw i32 %x, 8
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = shl nuw i32 %x, 3
  ret i32 %r
}

; == proved
; Testing cannot try every choice.
define i64 @src(i64 noundef %x) {
  %any = freeze i64 poison
  %r = add i64 %any, %x
  ret i64 %r
}
define i64 @tgt(i64 %x) {
  ret i64 12345
}

; == proved
define half @src(half %x) {
  %r = fmul half %x, 1.0
  ret half %r
}
define half @tgt(half %x) {
  ret half %x
}

; == proved
define i8 @src(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; == proved
; No callee can reach this local.
define i16 @src(ptr %p, i16 %x) {
  %slot = alloca i16
  store i16 %x, ptr %slot
  call void @use(ptr %p)
  %r = load i16, ptr %slot
  ret i16 %r
}
define i16 @tgt(ptr %p, i16 %x) {
  call void @use(ptr %p)
  ret i16 %x
}

; == proved
; The loop makes at most four trips.
define i8 @src(i8 noundef %x) {
entry:
  %n = and i8 %x, 3
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}
define i8 @tgt(i8 noundef %x) {
  %n = and i8 %x, 3
  ret i8 %n
}

; == tested: does not cover more than 8 iterations of a loop, and found no difference elsewhere
define i8 @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}
define i8 @tgt(i8 noundef %n) {
  ret i8 %n
}

; == tested: does not cover volatile and atomic accesses
define i8 @src(ptr %p) {
  %r = load atomic i8, ptr %p acquire, align 1
  ret i8 %r
}
define i8 @tgt(ptr %p) {
  %r = load atomic i8, ptr %p seq_cst, align 1
  ret i8 %r
}

; == tested: except where an argument, memory or a call's result is undef
; With one bit undef, the target has more values.
define i8 @src(i8 %x) {
  ret i8 %x
}
define i8 @tgt(i8 %x) {
  %twice = add i8 %x, %x
  %r = sub i8 %twice, %x
  ret i8 %r
}

; == tested: such as provenance
define ptr @src(ptr %p) {
  ret ptr %p
}
define ptr @tgt(ptr %p) {
  %address = ptrtoint ptr %p to i64
  %r = inttoptr i64 %address to ptr
  ret ptr %r
}

; == inconclusive: adds `captures(none)` to a call
define void @src(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @use(ptr captures(none) %p)
  ret void
}

; == tested: the attributes of a call to @llvm.memmove
define void @src(ptr %p, ptr %q) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  call void @llvm.memmove(ptr noalias %p, ptr noalias %q, i64 1, i1 false)
  ret void
}

; == inconclusive: `speculatable`
define i8 @src(i8 %x) {
  %r = udiv i8 1, %x
  ret i8 %r
}
define i8 @tgt(i8 %x) speculatable {
  %r = udiv i8 1, %x
  ret i8 %r
}

; == inconclusive: has a different calling convention or ABI attributes
define signext i8 @src(i8 %x) {
  ret i8 %x
}
define zeroext i8 @tgt(i8 %x) {
  ret i8 %x
}

; == tested
define void @src(ptr %callee) {
  call void (i32, ...) %callee(i32 1)
  ret void
}
define void @tgt(ptr %callee) {
  call void %callee(i32 1)
  ret void
}

; == inconclusive: `norecurse`
define void @f(i1 %again) {
  br i1 %again, label %down, label %done
down:
  call void @f(i1 false)
  br label %done
done:
  ret void
}
; --
define void @f(i1 %again) norecurse {
  br i1 %again, label %down, label %done
down:
  call void @f(i1 false)
  br label %done
done:
  ret void
}

; == inconclusive
; The callback has changed, and cannot be compared.
define internal i8 @back(i8 %x) {
  ret i8 %x
}
define void @f() {
  call void @use(ptr @back)
  ret void
}
; --
define internal i8 @back() {
  ret i8 7
}
define void @f() {
  call void @use(ptr @back)
  ret void
}

; == tested: loaded as an integer
define i64 @src(ptr %p) {
  %pointer = load ptr, ptr %p
  %r = ptrtoint ptr %pointer to i64
  ret i64 %r
}
define i64 @tgt(ptr %p) {
  %r = load i64, ptr %p
  ret i64 %r
}

; == tested: computed from undef
; Each byte of 1023 is possible, but not both at once.
define void @src(ptr %p) {
  %small = urem i16 undef, 1000
  store i16 %small, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  store i16 1023, ptr %p
  ret void
}

; == proved
; The store is undefined behaviour.
define void @src(ptr readonly %p, i1 %c) {
  br i1 %c, label %write, label %done
write:
  store i8 1, ptr %p
  br label %done
done:
  ret void
}
define void @tgt(ptr readonly %p, i1 %c) {
  ret void
}

; == unproved
define void @src(ptr readonly %p, ptr %q, i1 %c) {
  br i1 %c, label %write, label %done
write:
  store i8 1, ptr %q
  br label %done
done:
  ret void
}
define void @tgt(ptr readonly %p, ptr %q, i1 %c) {
  ret void
}

; == unproved
define void @src(ptr %p, i1 %c) memory(read, argmem: write) {
  br i1 %c, label %write, label %done
write:
  store i8 1, ptr %p
  br label %done
done:
  ret void
}
define void @tgt(ptr %p, i1 %c) memory(read, argmem: write) {
  ret void
}

; == unproved
define i8 @src() memory(none) {
  %p = alloca i8
  store i8 1, ptr %p
  ret i8 1
}
define i8 @tgt() memory(none) {
  ret i8 2
}

; == proved
; A `tail` call may not touch the stack.
define i64 @src(i64 %n) {
  %slot = alloca i8
  tail call void @llvm.memset(ptr %slot, i8 0, i64 %n, i1 false)
  ret i64 %n
}
define i64 @tgt(i64 %n) {
  ret i64 0
}

; == unproved
define i64 @src(i64 %n) {
  %slot = alloca i8
  tail call void @llvm.memset(ptr %slot, i8 0, i64 %n, i1 false)
  ret i64 %n
}
define i64 @tgt(i64 %n) {
  unreachable
}

; == proved
define void @src(ptr %p) {
  store {} zeroinitializer, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  ret void
}

; == unproved
define void @src(ptr noundef %p) {
  ret void
}
define void @tgt(ptr noundef %p) {
  store {} zeroinitializer, ptr %p, align 2
  ret void
}

; == proved
define i1 @src(i1 %x) {
  %p = alloca i1
  store i1 %x, ptr %p
  %r = load i1, ptr %p
  ret i1 %r
}
define i1 @tgt(i1 %x) {
  ret i1 %x
}

; == unproved
; That is undef unless an i1 was stored.
define i1 @src(ptr %p) {
  %byte = load i8, ptr %p
  %r = trunc i8 %byte to i1
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  %r = load i1, ptr %p
  ret i1 %r
}

; == proved
define i4 @src(ptr %p, i4 noundef %x) {
  store i4 %x, ptr %p
  %r = load i4, ptr %p
  ret i4 %r
}
define i4 @tgt(ptr %p, i4 noundef %x) {
  store i4 %x, ptr %p
  ret i4 %x
}

; == unproved
; The other bits are unspecified.
define void @src(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  store i1 true, ptr %p
  ret void
}

; == unproved
define i1 @src(ptr %p) {
  store i1 true, ptr %p
  %r = load i1, ptr %p
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  store i8 1, ptr %p
  %r = load i1, ptr %p
  ret i1 %r
}

; == proved
define void @src(ptr %p) {
  store <2 x i4> <i4 1, i4 2>, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  store i8 33, ptr %p
  ret void
}

; == unproved
; The other lane is no poison.
define void @src(ptr %p) {
  store <2 x i4> <i4 1, i4 poison>, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  ret void
}

; == unproved
; It may point to a constant.
define i8 @src(ptr %p) memory(none) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(ptr %p) memory(none) {
  ret i8 0
}

; == unproved
define i8 @src(ptr writeonly %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(ptr writeonly %p) {
  store i8 1, ptr %p
  ret i8 2
}

; == proved
define i8 @src(ptr byval(i8) %p) {
  store i8 1, ptr %p
  call void @use(ptr null)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(ptr byval(i8) %p) {
  call void @use(ptr null)
  ret i8 1
}

; == unproved
define i8 @src(ptr byval(i8) %p) {
  store i8 1, ptr %p
  call void @use(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt(ptr byval(i8) %p) {
  store i8 1, ptr %p
  call void @use(ptr %p)
  ret i8 1
}

; == proved
define float @src(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %y = fneg float %x
  %r = fneg float %y
  ret float %r
}
define float @tgt(float noundef %x) "denormal-fp-math"="preserve-sign" {
  ret float %x
}

; == proved
define i1 @src() "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq float 0x36A0000000000000, 0.0
  ret i1 %r
}
define i1 @tgt() "denormal-fp-math"="preserve-sign" {
  ret i1 true
}

; == unproved
define i1 @src() "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq float 0x36A0000000000000, 0.0
  ret i1 %r
}
define i1 @tgt() "denormal-fp-math"="preserve-sign" {
  ret i1 false
}

; == unproved
define i1 @src() "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float 0x36A0000000000000, 0.0
  ret i1 %r
}
define i1 @tgt() "denormal-fp-math"="dynamic" {
  ret i1 false
}

; == unproved
; The target may flush its result.
define float @src() "denormal-fp-math"="preserve-sign" {
  ret float 0x3800000000000000
}
define float @tgt() "denormal-fp-math"="preserve-sign" {
  %r = fmul float 0x3810000000000000, 0.5
  ret float %r
}

; == proved
define half @src(<2 x half> noundef %x) {
  %all = call <2 x half> @llvm.sin(<2 x half> %x)
  %r = extractelement <2 x half> %all, i32 1
  ret half %r
}
define half @tgt(<2 x half> noundef %x) {
  %one = extractelement <2 x half> %x, i32 1
  %r = call half @llvm.sin(half %one)
  ret half %r
}

; == unproved
define half @src(<2 x half> noundef %x) {
  %all = call <2 x half> @llvm.sin(<2 x half> %x)
  %r = extractelement <2 x half> %all, i32 1
  ret half %r
}
define half @tgt(<2 x half> noundef %x) {
  %one = extractelement <2 x half> %x, i32 1
  %r = call half @llvm.cos(half %one)
  ret half %r
}

; A load that is not used does not show which type was stored.
; == unproved
define i3 @src(ptr noundef %p) {
  %unused = load i3, ptr %p
  %byte = load i8, ptr %p
  %v = trunc i8 %byte to i3
  ret i3 %v
}
define i3 @tgt(ptr noundef %p) {
  %v = load i3, ptr %p
  ret i3 %v
}

; The caller may load an i1.
; == unproved
define void @src(ptr noundef %p) {
  store i1 true, ptr %p
  ret void
}
define void @tgt(ptr noundef %p) {
  store i8 -1, ptr %p
  ret void
}

; The two leave different numbers of bits open at one address.
; == proved
define void @src(i3 noundef %x) {
  %p = alloca i8
  store i1 true, ptr %p
  ret void
}
define void @tgt(i3 noundef %x) {
  %p = alloca i8
  store i3 %x, ptr %p
  ret void
}
