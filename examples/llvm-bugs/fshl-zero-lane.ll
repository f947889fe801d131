; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @shift), @shift returns poison in place of 0 in element 0
; on this input to @shift:
;   %low = <0, 0>

define <2 x i8> @shift(<2 x i8> %low) {
  %result = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %low, <2 x i8> <i8 0, i8 7>)
  ret <2 x i8> %result
}

; The test fails for as long as this is the output:
; WRONG: define <2 x i8> @shift(<2 x i8> %low) {
; WRONG-NEXT: %result = lshr <2 x i8> %low, <i8 8, i8 1>
; WRONG-NEXT: ret <2 x i8> %result
; WRONG-NEXT: }
