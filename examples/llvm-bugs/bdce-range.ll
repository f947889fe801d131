; RUN: opt -passes=bdce -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after bdce (1st run on @shift), @shift returns poison in place of 0
; on this input to @shift:
;   %high = 7
;   %low = 0

define i8 @shift(i8 %high, i8 %low) {
  %shifted = call i8 @llvm.fshr.i8(i8 range(i8 7, 127) %high, i8 %low, i8 0)
  ret i8 %shifted
}

; The test fails for as long as this is the output:
; WRONG: define i8 @shift(i8 %high, i8 %low) {
; WRONG-NEXT: %shifted = call i8 @llvm.fshr.i8(i8 range(i8 7, 127) 0, i8 %low, i8 0)
; WRONG-NEXT: ret i8 %shifted
; WRONG-NEXT: }
