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
