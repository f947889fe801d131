; RUN: %pairs %s
; Right transformations, on inputs that only `fuzz` thought of.

; 1.0 does not fit an i1, and an undef may make the comparison true.
; == proved
define i1 @src(i8 %x) {
  %same = icmp sge i8 %x, %x
  %one = uitofp i1 %same to half
  %r = fptosi half %one to i1
  ret i1 %r
}
define i1 @tgt(i8 %x) {
  ret i1 poison
}

; == proved
define i8 @src(i1 %x) {
  %wide = sext i1 %x to i8
  %zero = sdiv i8 %wide, 7
  %r = call i8 @llvm.ctlz.i8(i8 %zero, i1 true)
  ret i8 %r
}
define i8 @tgt(i1 %x) {
  ret i8 poison
}

; Poison may be the one number whose division by -1 overflows.
; == ok
define i8 @src(i8 %x) {
  %r = sdiv i8 %x, -1
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  %frozen = freeze i8 %x
  %r = sdiv i8 %frozen, -1
  ret i8 %r
}

; == miscompile: undefined behaviour
define i8 @src(i8 %x) {
  %r = sub i8 0, %x
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  %r = sdiv i8 %x, -1
  ret i8 %r
}

; An undef may break `disjoint`, and the divisor is then poison.
; == proved
define i8 @src(i8 %x) {
  %odd = or disjoint i8 %x, 1
  %divisor = mul i8 %odd, -4
  %r = urem i8 7, %divisor
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  %not = xor i8 %x, -1
  %divisor = shl i8 %not, 2
  %r = urem i8 7, %divisor
  ret i8 %r
}

; A NaN makes only its own lane poison.
; == ok
define float @src(<2 x float> %x) {
  %first = extractelement <2 x float> %x, i32 0
  %r = call nnan float @llvm.fabs.f32(float %first)
  ret float %r
}
define float @tgt(<2 x float> %x) {
  %both = call nnan <2 x float> @llvm.fabs.v2f32(<2 x float> %x)
  %r = extractelement <2 x float> %both, i32 0
  ret float %r
}

; The store is aligned only if the alloca happens to lie at an odd address.
; == inconclusive: assumes more alignment
define void @src() {
  %slot = alloca [8 x i8], align 1
  %second = getelementptr i8, ptr %slot, i64 1
  store volatile i8 0, ptr %second, align 2
  ret void
}
define void @tgt() {
  %slot = alloca [8 x i8], align 2
  %second = getelementptr i8, ptr %slot, i64 1
  store volatile i8 0, ptr %second, align 2
  ret void
}

; == inconclusive
define <2 x i1> @src() {
  %slot = alloca <2 x i1>
  store <2 x i1> <i1 true, i1 poison>, ptr %slot
  %r = load <2 x i1>, ptr %slot
  ret <2 x i1> %r
}
define <2 x i1> @tgt() {
  ret <2 x i1> <i1 true, i1 poison>
}

; == inconclusive: volatile memcpy
define void @src(ptr %p) {
  %slot = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %p, i64 1, i1 true)
  ret void
}
define void @tgt(ptr %p) {
  load volatile i8, ptr %p
  ret void
}

; Part of an address is as unspecified as the whole.
; == inconclusive
define void @src(ptr %p) {
  %slot = alloca i8
  store ptr %slot, ptr %p
  %third = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %third
  ret void
}
define void @tgt(ptr %p) {
  %other = alloca [64 x i8]
  store volatile i8 0, ptr %other
  %slot = alloca i8
  store ptr %slot, ptr %p
  %third = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %third
  ret void
}

; A callee that reads nothing returns the second time if it did the first.
; == inconclusive
declare void @log() nounwind memory(write)
define void @src(i1 noundef %wrong) {
  call void @log()
  call void @log()
  br i1 %wrong, label %bad, label %good
bad:
  unreachable
good:
  ret void
}
define void @tgt(i1 noundef %wrong) {
  call void @log()
  br i1 %wrong, label %bad, label %good
bad:
  unreachable
good:
  ret void
}

; With no effect that it may have, the only way to make progress is to return.
; == ok
declare void @unknown()
define void @src() mustprogress memory(none) {
  call void @unknown()
  ret void
}
define void @tgt() mustprogress willreturn memory(none) {
  call void @unknown()
  ret void
}

; LLVM has settled that `nsz` is about the operands only.
; == ok
define float @src(float %x) {
  %once = call nsz float @llvm.fabs.f32(float %x)
  %twice = call float @llvm.fabs.f32(float %once)
  ret float %twice
}
define float @tgt(float %x) {
  %once = call nsz float @llvm.fabs.f32(float %x)
  ret float %once
}

; == miscompile
define float @src(float %x) {
  %r = fmul float %x, 2.0
  ret float %r
}
define float @tgt(float %x) {
  %r = fmul nsz float %x, 2.0
  ret float %r
}

; The addition may leave the NaN signalling, and then the maximum may be a NaN.
; == inconclusive
define half @src() {
  %same = fadd half 0xH7D00, 0xH8000
  %r = call half @llvm.maxnum.f16(half %same, half 0xH0000)
  ret half %r
}
define half @tgt() {
  ret half 0xH7F00
}

; A NaN that comes from numbers is quiet.
; == miscompile
define half @src() {
  %nan = fdiv half 0xH0000, 0xH0000
  %r = call half @llvm.maxnum.f16(half %nan, half 0xH0000)
  ret half %r
}
define half @tgt() {
  ret half 0xH7F00
}

; The second call writes what the first did, and nothing has changed that.
; == inconclusive
declare void @fill() memory(write)
declare void @idle() memory(argmem: readwrite)
define void @src() {
  call void @fill()
  call void @idle()
  call void @fill()
  ret void
}
define void @tgt() {
  call void @fill()
  call void @idle()
  ret void
}

; Each value of an undef %x shifts too far, though no bit of the result is undef.
; == inconclusive
define noundef i8 @src(i8 %x) {
  %small = udiv i8 %x, -1
  %large = xor i8 %small, -1
  %r = ashr i8 0, %large
  ret i8 %r
}
define noundef i8 @tgt(i8 %x) {
  ret i8 poison
}

; == inconclusive
declare void @use(i8 noundef)
define void @src(i8 %x) {
  %large = or i8 %x, 8
  %shifted = shl i8 1, %large
  %none = and i8 %shifted, 0
  call void @use(i8 %none)
  ret void
}
define void @tgt(i8 %x) {
  unreachable
}

; The same code, with the object at another address.
; == proved
define ptr @src(i1 %which) {
  %unused = alloca i8
  %byte = alloca i8
  %r = select i1 %which, ptr %byte, ptr null
  ret ptr %r
}
define ptr @tgt(i1 %which) {
  %byte = alloca i8
  %r = select i1 %which, ptr %byte, ptr null
  ret ptr %r
}

; The call cannot unwind here, and writes only a dead local.
; == inconclusive
declare void @fill(ptr) willreturn memory(argmem: readwrite)
define void @src() nounwind {
  %local = alloca float
  call void @fill(ptr %local)
  ret void
}
define void @tgt() nounwind {
  ret void
}

; A call that only reads sees the same after one write as after two.
; == inconclusive
declare void @fill() memory(write)
declare void @look() memory(read)
define void @src() {
  call void @fill()
  call void @fill()
  call void @look()
  ret void
}
define void @tgt() {
  call void @fill()
  call void @look()
  ret void
}

; == inconclusive
@lanes = internal constant <2 x i1> <i1 poison, i1 false>
define <2 x i1> @src() {
  %r = load <2 x i1>, ptr @lanes
  ret <2 x i1> %r
}
define <2 x i1> @tgt() {
  ret <2 x i1> <i1 poison, i1 false>
}
