; RUN: opt -passes=function-attrs -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after function-attrs (1st run on @nonzero), @nonzero has undefined behaviour

define nofpclass(zero) float @nonzero() {
  ret float 0.0
}

; The test fails for as long as this is the output:
; WRONG: define noundef nofpclass(zero) float @nonzero() #0 {
; WRONG-NEXT: ret float 0.000000e+00
; WRONG-NEXT: }
; WRONG: attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
