; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after slp-vectorizer (1st run on @sum), @sum returns poison in place of inf
; on this input to @sum:
;   %a = 0.0
;   %b = inf

define float @sum(float %a, float %b) {
  %difference = fsub ninf float %a, 1.0
  %left = fdiv float %difference, 3.0
  %right = fdiv float %b, 5.0
  %sum = fadd float %left, %right
  ret float %sum
}

; The test fails for as long as this is the output:
; WRONG: define float @sum(float %a, float %b) {
; WRONG-NEXT: %1 = insertelement <2 x float> poison, float %a, i32 0
; WRONG-NEXT: %2 = insertelement <2 x float> %1, float %b, i32 1
; WRONG-NEXT: %3 = fsub ninf <2 x float> %2, <float 1.000000e+00, float 0.000000e+00>
; WRONG-NEXT: %4 = fdiv <2 x float> %3, <float 3.000000e+00, float 5.000000e+00>
; WRONG-NEXT: %5 = extractelement <2 x float> %4, i32 0
; WRONG-NEXT: %6 = extractelement <2 x float> %4, i32 1
; WRONG-NEXT: %sum = fadd float %5, %6
; WRONG-NEXT: ret float %sum
; WRONG-NEXT: }
