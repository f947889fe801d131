; RUN: llc -mtriple=x86_64-linux-gnu -O2 -o=- %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: the machine code of @shift returns -1 in place of 0 in element 0
; on this input to @shift:
;   %low = <0, 0>

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @shift(<2 x i8> %low) {
  %result = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> zeroinitializer, <2 x i8> %low, <2 x i8> <i8 0, i8 poison>)
  ret <2 x i8> %result
}

; The test fails for as long as this is the output:
; WRONG: # %bb.0:
; WRONG-NEXT: pcmpeqd %xmm0, %xmm0
; WRONG-NEXT: retq
; WRONG: # -- End function
