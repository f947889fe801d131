; RUN: %pairs %s
; The target is wrong only if no nondeterminism in the source explains it.

; == ok
define i32 @src() {
  %slot = alloca i32
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @tgt() {
  ret i32 42
}

; == miscompile: returns undef in place of 42
define i32 @src() {
  ret i32 42
}
define i32 @tgt() {
  ret i32 undef
}

; == miscompile: returns poison in place of undef
define i32 @src() {
  ret i32 undef
}
define i32 @tgt() {
  ret i32 poison
}

; == miscompile
; Whatever undef is, the low bit is set.
define i8 @src() {
  %r = or i8 undef, 1
  ret i8 %r
}
define i8 @tgt() {
  ret i8 2
}

; == ok
define i8 @src() {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @tgt() {
  ret i8 77
}

; == miscompile
; No choice is odd.
define i8 @src() {
  %any = freeze i8 poison
  %r = add i8 %any, %any
  ret i8 %r
}
define i8 @tgt() {
  ret i8 77
}

; == miscompile: returns poison
define i32 @src(i32 %x) {
  %r = freeze i32 %x
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  ret i32 %x
}

; == inconclusive: may allow both behaviours
; Some choice gives this, but there are too many to try.
define i64 @src() {
  %any = freeze i64 poison
  %r = mul i64 %any, 12345677
  ret i64 %r
}
define i64 @tgt() {
  ret i64 5
}

; == ok
; Either side of a select on a frozen condition is allowed.
define i32 @src(i32 noundef %a, i32 noundef %b) {
  %which = freeze i1 undef
  %r = select i1 %which, i32 %a, i32 %b
  ret i32 %r
}
define i32 @tgt(i32 noundef %a, i32 noundef %b) {
  ret i32 %a
}

; == ok
; A NaN that arithmetic makes has any payload.
define float @src(float %x, float %y) {
  %r = fmul float %x, %y
  ret float %r
}
define float @tgt(float %x, float %y) {
  %r = fmul float %y, %x
  ret float %r
}

; == ok
define double @src(double %x) {
  %r = fadd nsz double %x, 0.0
  ret double %r
}
define double @tgt(double %x) {
  ret double %x
}

; == inconclusive: may allow both behaviours
define double @src(double %x, double %y, double %z) {
  %a = fadd reassoc double %x, %y
  %r = fadd reassoc double %a, %z
  ret double %r
}
define double @tgt(double %x, double %y, double %z) {
  %a = fadd reassoc double %y, %z
  %r = fadd reassoc double %x, %a
  ret double %r
}

; == inconclusive: may allow both behaviours
define i1 @src() {
  %a = alloca i32
  %b = alloca i32
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt() {
  %a = alloca i32
  %b = alloca i32
  %r = icmp ult ptr %b, %a
  ret i1 %r
}

; == ok
; No caller knows where a local will lie.
define i1 @src(i64 noundef %guess) {
  %slot = alloca i64
  %address = ptrtoint ptr %slot to i64
  %r = icmp eq i64 %address, %guess
  ret i1 %r
}
define i1 @tgt(i64 noundef %guess) {
  ret i1 false
}

; == ok
define i1 @src(i64 noundef %guess) {
  %slot = alloca i64
  %pointer = inttoptr i64 %guess to ptr
  %r = icmp eq ptr %slot, %pointer
  ret i1 %r
}
define i1 @tgt(i64 noundef %guess) {
  ret i1 false
}

; == inconclusive: whether a weak cmpxchg fails
define i1 @src(ptr %p) {
  %both = cmpxchg weak ptr %p, i8 0, i8 0 monotonic monotonic
  %r = extractvalue { i8, i1 } %both, 1
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  ret i1 false
}
