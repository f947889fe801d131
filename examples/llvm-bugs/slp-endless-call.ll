; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after slp-vectorizer (1st run on @product), @product never returns from a call, where the original calls @note
; on this input to @product:
;   %which = false
;   the 1st distinct call to @wait never returns

target triple = "x86_64-unknown-linux-gnu"

declare void @note(i1) nounwind willreturn
declare void @wait() memory(none)

define double @product(i1 %which) {
  %a = select i1 %which, double 1.0, double 2.0
  %left = call double @llvm.fmuladd.f64(double 0.0, double %a, double 0.0)
  %sign = fcmp one double %left, 0.0
  call void @note(i1 %sign)
  call void @wait()
  %right = call double @llvm.fmuladd.f64(double 0.0, double 0.0, double 0.0)
  %result = fmul double %right, %left
  ret double %result
}

; The test fails for as long as this is the output:
; WRONG: define double @product(i1 %which) {
; WRONG-NEXT: %a = select i1 %which, double 1.000000e+00, double 2.000000e+00
; WRONG-NEXT: call void @wait()
; WRONG-NEXT: %1 = insertelement <2 x double> <double 0.000000e+00, double poison>, double %a, i32 1
; WRONG-NEXT: %2 = call <2 x double> @llvm.fmuladd.v2f64(<2 x double> zeroinitializer, <2 x double> %1, <2 x double> zeroinitializer)
; WRONG-NEXT: %3 = extractelement <2 x double> %2, i32 1
; WRONG-NEXT: %sign = fcmp one double %3, 0.000000e+00
; WRONG-NEXT: call void @note(i1 %sign)
; WRONG-NEXT: %4 = extractelement <2 x double> %2, i32 0
; WRONG-NEXT: %result = fmul double %4, %3
; WRONG-NEXT: ret double %result
; WRONG-NEXT: }
