; RUN: %pairs %s
; NaNs, denormals, and the ways in which rounding is nondeterministic or prescribed.

; == miscompile: arithmetic makes negative NaNs
define double @src(double noundef nofpclass(nan ninf nnorm nsub nzero) %x) {
  %zero = fsub double %x, %x
  %r = call double @llvm.fabs.f64(double %zero)
  ret double %r
}
define double @tgt(double noundef nofpclass(nan ninf nnorm nsub nzero) %x) {
  %zero = fsub double %x, %x
  ret double %zero
}

; == ok
; Only the payload is nondeterministic, and only that differs.
define float @src(float %x, float %y) {
  %product = fmul float %x, %y
  %r = call float @llvm.fabs.f32(float %product)
  ret float %r
}
define float @tgt(float %x, float %y) {
  %product = fmul float %y, %x
  %r = call float @llvm.fabs.f32(float %product)
  ret float %r
}

; == miscompile: NaN
define void @src(ptr %p, float %x) {
  %negated = fneg float %x
  store float %negated, ptr %p
  ret void
}
define void @tgt(ptr %p, float %x) {
  %negated = fmul float %x, -1.0
  store float %negated, ptr %p
  ret void
}

; == ok
define float @src(float %x) {
  %r = fmul float %x, -1.0
  ret float %r
}
define float @tgt(float %x) {
  %r = fneg float %x
  ret float %r
}

; == ok
; InstCombine does this, and no machine's conversion changes a sign.
define double @src(float %x) {
  %wide = fpext float %x to double
  %r = call double @llvm.fabs.f64(double %wide)
  ret double %r
}
define double @tgt(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  %r = fpext float %size to double
  ret double %r
}

; == miscompile: denormal inputs count as zero
define i1 @src(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}
define i1 @tgt(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; == ok
define i1 @src(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}
define i1 @tgt(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; == miscompile: in place of 0.0
define float @src() "denormal-fp-math-f32"="ieee,positive-zero" {
  %r = fmul float 0xB800000000000000, 1024.0
  ret float %r
}
define float @tgt() "denormal-fp-math-f32"="ieee,positive-zero" {
  ret float 0xB8A0000000000000
}

; == ok
; Passes drop this product in every mode.
define float @src(float %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @tgt(float %x) "denormal-fp-math"="preserve-sign" {
  ret float %x
}

; == inconclusive: `!fpmath`
define double @src(double %x) {
  %r = fdiv double %x, 10.0, !fpmath !{float 3.0}
  ret double %r
}
define double @tgt(double %x) {
  %r = fmul double %x, 0.1
  ret double %r
}

; == miscompile
define double @src(double %x) {
  %r = fdiv double %x, 10.0
  ret double %r
}
define double @tgt(double %x) {
  %r = fmul double %x, 0.1
  ret double %r
}

; == miscompile: returns 1.0 in place of
define float @src() strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 0x3D00000000000000, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt() strictfp {
  ret float 1.0
}

; == ok
define float @src() strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 0x3D00000000000000, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt() strictfp {
  ret float 1.0
}

; == inconclusive: raises different exceptions
define float @src() strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 0x3D00000000000000, metadata !"round.downward", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt() strictfp {
  ret float 1.0
}

; == inconclusive: specifies a different rounding mode
define float @src(float %x) strictfp {
  %up = call float @llvm.experimental.constrained.fmul.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %r = call float @llvm.experimental.constrained.fmul.f32(float %up, float %x, metadata !"round.towardzero", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt(float %x) strictfp {
  ret float 1.0
}

; == inconclusive: `round.dynamic`
define float @src() strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 0x3D00000000000000, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt() strictfp {
  ret float 0x3FF0000020000000
}
