; RUN: %markers %s

@array = global [4 x i32] zeroinitializer

define void @use(i8 noundef %x) {
  ret void
}

define void @use.pointer(ptr noundef %p) {
  ret void
}

define void @use.float(float noundef %f) {
  ret void
}

define void @good.flags_at_their_edge() {
  %a = add nsw i8 126, 1
  %b = sub nuw i8 %a, 127
  %c = shl nsw i8 -64, 1
  %d = ashr exact i8 %c, 7
  %e = or disjoint i8 %b, %d
  %f = trunc nsw i16 -128 to i8
  %g = xor i8 %e, %f
  call void @use(i8 %g)
  %end = getelementptr inbounds nuw i32, ptr @array, i64 4
  %start = getelementptr inbounds i32, ptr %end, i64 -4
  call void @use.pointer(ptr %start)
  %null = getelementptr inbounds i8, ptr null, i64 0
  call void @use.pointer(ptr %null)
  %far = getelementptr i32, ptr @array, i64 -1000
  call void @use.pointer(ptr %far)
  ret void
}

define void @good.poison_that_is_not_chosen() {
  %x = add nsw i8 127, 1
  %y = select i1 true, i8 1, i8 %x
  call void @use(i8 %y)
  %v = insertelement <2 x i8> poison, i8 3, i32 1
  %w = add <2 x i8> %v, %v
  %z = extractelement <2 x i8> %w, i32 1
  call void @use(i8 %z)
  ret void
}

define void @bad.nsw() {
  %x = add nsw i8 127, 1 ; <~ nsw: broken-flag no signed overflow, which is false for 127 and 1
  %still = and i8 %x, 0
  call void @use(i8 %still) ; <- nsw
  ret void
}

define void @bad.nuw() {
  %x = mul nuw i8 200, 2 ; <~ nuw: broken-flag for 200 and 2
  call void @use(i8 %x)
  ret void
}

define void @bad.exact() {
  %x = sdiv exact i8 7, 2 ; <~ exact: broken-flag `exact`
  call void @use(i8 %x)
  ret void
}

define void @bad.disjoint() {
  %x = or disjoint i8 3, 1 ; <~ disjoint: broken-flag `disjoint`
  call void @use(i8 %x)
  ret void
}

define void @bad.nneg() {
  %x = zext nneg i4 -1 to i8 ; <~ nneg: broken-flag `nneg`
  call void @use(i8 %x)
  ret void
}

define void @bad.trunc() {
  %x = trunc nuw i128 256 to i8 ; <~ trunc: broken-flag `nuw`
  call void @use(i8 %x)
  ret void
}

define void @bad.samesign() {
  %c = icmp samesign ult i8 -1, 1 ; <~ samesign: broken-flag `samesign`
  %x = select i1 %c, i8 1, i8 2
  call void @use(i8 %x)
  ret void
}

define void @bad.inbounds() {
  %p = getelementptr inbounds i32, ptr @array, i64 5 ; <~ inbounds: broken-flag `inbounds`
  call void @use.pointer(ptr %p)
  ret void
}

define void @bad.out_and_back() {
  %p = getelementptr inbounds [4 x i32], ptr @array, i64 2, i64 -8 ; <~ out_and_back: broken-flag
  %x = load i32, ptr %p
  ret void
}

define void @bad.address_nuw() {
  %p = getelementptr i8, ptr @array, i64 4
  %q = getelementptr nuw i8, ptr %p, i64 -1 ; <~ address_nuw: broken-flag `nuw`
  call void @use.pointer(ptr %q)
  ret void
}

define void @bad.nnan() {
  %x = fdiv nnan float 0.0, 0.0 ; <~ nnan: broken-flag `nnan`
  call void @use.float(float %x)
  ret void
}

define void @bad.ninf() {
  %x = select ninf i1 true, float 0x7FF0000000000000, float 0.0 ; <~ ninf: broken-flag `ninf`
  call void @use.float(float %x)
  ret void
}

define void @bad.zero() {
  %x = call i8 @llvm.cttz(i8 0, i1 true) ; <~ zero: broken-flag is_zero_poison
  call void @use(i8 %x)
  ret void
}

define void @bad.shift() {
  %x = lshr i8 1, 8 ; <~ shift: oversized-shift an i8 is shifted by 8 bits
  call void @use(i8 %x)
  ret void
}

define void @bad.conversion() {
  %x = fptoui float 256.0 to i8 ; <~ conversion: conversion-out-of-range
  call void @use(i8 %x)
  ret void
}

define void @bad.lane() {
  %x = extractelement <2 x i8> zeroinitializer, i32 2 ; <~ lane: lane-out-of-range
  call void @use(i8 %x)
  ret void
}

define void @bad.through_memory() {
  store i8 poison, ptr @array ; <~ through_memory: poison-constant
  %x = load i32, ptr @array, !noundef !{} ; <- through_memory
  ret void
}

define void @bad.through_intrinsic() {
  %p = add nuw i8 255, 1 ; <~ through_intrinsic: broken-flag
  %x = call noundef i8 @llvm.fshl(i8 %p, i8 %p, i8 3) ; <- through_intrinsic
  ret void
}

define void @bad.range() {
  %x = load i8, ptr @array, !range !{i8 1, i8 5} ; <~ range: broken-attribute `range`
  call void @use(i8 %x)
  ret void
}

define void @bad.zero_divisor() {
  %x = urem <2 x i8> <i8 1, i8 1>, <i8 1, i8 0> ; <~ zero_divisor: division-by-zero
  ret void
}

define void @bad.quotient() {
  %x = srem i8 -128, -1 ; <~ quotient: division-overflow
  ret void
}
