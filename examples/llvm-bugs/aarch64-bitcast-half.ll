; RUN: llc -mtriple=aarch64-linux-gnu -O2 -o=/dev/null %s
; pass-crash: aarch64-isel (1st run on @join) stops with a fatal error: Cannot select: i32 = any_extend

define <1 x half> @join(<2 x i8> %bytes) {
  %result = bitcast <2 x i8> %bytes to <1 x half>
  ret <1 x half> %result
}
