; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @increment), @increment returns poison in place of 1
; on this input to @increment:
;   %x = 0

define i8 @increment(i8 %x) {
  %sum = call i8 @llvm.sadd.sat.i8(i8 1, i8 range(i8 -100, 1) %x)
  ret i8 %sum
}

; The test fails for as long as this is the output:
; WRONG: define i8 @increment(i8 %x) {
; WRONG-NEXT: %sum = call i8 @llvm.sadd.sat.i8(i8 %x, i8 range(i8 -100, 1) 1)
; WRONG-NEXT: ret i8 %sum
; WRONG-NEXT: }
