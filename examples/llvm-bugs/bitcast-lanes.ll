; RUN: opt -passes=instsimplify -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instsimplify (1st run on @repack), @repack returns 1 in place of 16777217 in element 0

define <3 x i32> @repack() {
  %words = bitcast <4 x i24> splat (i24 1) to <3 x i32>
  ret <3 x i32> %words
}

; The test fails for as long as this is the output:
; WRONG: define <3 x i32> @repack() {
; WRONG-NEXT: ret <3 x i32> splat (i32 1)
; WRONG-NEXT: }
