; RUN: opt -passes=vector-combine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after vector-combine (1st run on @decrement), @decrement returns poison in place of -1 in element 0
; on this input to @decrement:
;   %x = 0

define <2 x i8> @decrement(i8 %x) {
  %less = sub i8 %x, 1
  %lanes = insertelement <2 x i8> zeroinitializer, i8 %less, i64 0
  %same = shl nuw <2 x i8> %lanes, zeroinitializer
  ret <2 x i8> %same
}

; The test fails for as long as this is the output:
; WRONG: define <2 x i8> @decrement(i8 %x) {
; WRONG-NEXT: %same.scalar = sub nuw i8 %x, 1
; WRONG-NEXT: %same = insertelement <2 x i8> zeroinitializer, i8 %same.scalar, i64 0
; WRONG-NEXT: ret <2 x i8> %same
; WRONG-NEXT: }
