; RUN: opt -passes=vector-combine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after vector-combine (1st run on @set_bits), @set_bits returns poison in place of 4 in element 1
; on this input to @set_bits:
;   %x = 1

define <2 x i8> @set_bits(i16 %x) {
  %bytes = bitcast i16 %x to <2 x i8>
  %set = or disjoint <2 x i8> %bytes, <i8 1, i8 4>
  ret <2 x i8> %set
}

; The test fails for as long as this is the output:
; WRONG: define <2 x i8> @set_bits(i16 %x) {
; WRONG-NEXT: %set.inner = or disjoint i16 %x, 1025
; WRONG-NEXT: %set = bitcast i16 %set.inner to <2 x i8>
; WRONG-NEXT: ret <2 x i8> %set
; WRONG-NEXT: }
