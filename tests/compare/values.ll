; RUN: %pairs %s

; == miscompile+test: returns 0 in place of 2
define i32 @src(i32 %x, i32 %y) {
  %r = add i32 %x, %y
  ret i32 %r
}
define i32 @tgt(i32 %x, i32 %y) {
  %r = xor i32 %x, %y
  ret i32 %r
}

; == ok: does the same on
define i32 @src(i32 %x) {
  %r = mul nsw i32 %x, 8
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = shl nsw i32 %x, 3
  ret i32 %r
}

; == miscompile: returns poison in place of -2147483648
define i32 @src(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = add nsw i32 %x, 1
  ret i32 %r
}

; == ok
; The source is poison just where the two differ.
define i1 @src(i32 %x) {
  %next = add nsw i32 %x, 1
  %r = icmp sgt i32 %next, %x
  ret i1 %r
}
define i1 @tgt(i32 %x) {
  ret i1 true
}

; == miscompile: %b = poison
define i1 @src(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

; == ok
define i1 @src(i1 %a, i1 noundef %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt(i1 %a, i1 noundef %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

; == miscompile: has undefined behaviour
define i32 @src(i32 noundef %x, i32 noundef %y) {
entry:
  %zero = icmp eq i32 %y, 0
  br i1 %zero, label %skip, label %divide
divide:
  %q = udiv i32 %x, %y
  ret i32 %q
skip:
  ret i32 0
}
define i32 @tgt(i32 noundef %x, i32 noundef %y) {
  %q = udiv i32 %x, %y
  ret i32 %q
}

; == miscompile+test: %x = -0.0
define double @src(double %x) {
  %r = fadd double %x, 0.0
  ret double %r
}
define double @tgt(double %x) {
  ret double %x
}

; == miscompile+test: in element 2
define <4 x i8> @src(<4 x i8> %v) {
  %r = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 0, i32 poison, i32 3, i32 3>
  ret <4 x i8> %r
}
define <4 x i8> @tgt(<4 x i8> %v) {
  ret <4 x i8> %v
}

; == miscompile+test: %x = 313
; Few bits are counted through, however they are mixed.
define i1 @src(i11 noundef %x) {
  %square = mul i11 %x, %x
  %half = lshr i11 %x, 1
  %mixed = xor i11 %square, %half
  %a = icmp eq i11 %mixed, 1581
  ret i1 %a
}
define i1 @tgt(i11 noundef %x) {
  ret i1 false
}

; == miscompile+test: %key = 987654321012
; Comparisons steer the search through two guards that chance would never pass.
define i32 @src(i64 %key, i32 %salt) {
entry:
  %moved = add i64 %key, 1000
  %first = icmp eq i64 %moved, 987654322012
  br i1 %first, label %inner, label %out
inner:
  %flipped = xor i32 %salt, 305419896
  %second = icmp eq i32 %flipped, 2018915346
  br i1 %second, label %deep, label %out
deep:
  ret i32 1
out:
  ret i32 0
}
define i32 @tgt(i64 %key, i32 %salt) {
  ret i32 0
}

; == ok: no input reached %never in @src
define i32 @src(i32 noundef %x) {
entry:
  %square = mul i32 %x, %x
  %low = and i32 %square, 3
  %odd = icmp eq i32 %low, 2
  br i1 %odd, label %never, label %out
never:
  ret i32 1
out:
  ret i32 0
}
define i32 @tgt(i32 noundef %x) {
  ret i32 0
}

; == inconclusive: has undefined behaviour on the inputs
define i32 @src(i32 %x) {
  %zero = and i32 %x, 0
  %r = sdiv i32 7, %zero
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  ret i32 1
}

; == miscompile: never ends
define void @src(i32 noundef %n) {
  ret void
}
define void @tgt(i32 noundef %n) {
entry:
  br label %loop
loop:
  %done = icmp ne i32 %n, 5
  br i1 %done, label %out, label %loop
out:
  ret void
}

; == miscompile: returns, where the original never ends
define void @src(i1 noundef %stay) {
entry:
  br label %loop
loop:
  br i1 %stay, label %loop, label %out
out:
  ret void
}
define void @tgt(i1 noundef %stay) {
  ret void
}

; == ok
define void @src(i1 noundef %stay) mustprogress {
entry:
  br label %loop
loop:
  br i1 %stay, label %loop, label %out
out:
  ret void
}
define void @tgt(i1 noundef %stay) mustprogress {
  ret void
}

; == inconclusive: has a different type
define i32 @src(i32 %x) {
  ret i32 %x
}
define i64 @tgt(i64 %x) {
  ret i64 %x
}

; == ok
; `nnan` on a call speaks of its arguments too.
declare float @pure(float) memory(none) nounwind willreturn
define float @src() {
  %r = call nnan float @pure(float 0x7FF8000000000000)
  ret float %r
}
define float @tgt() {
  ret float poison
}
