; No choice of the `freeze` is odd, which only the solver can tell. It must also
; tell that the passes before the faulty one are right.
; RUN: %exits 1 irwhy %s %planted -passes=sroa,planted-wrong-fold,instcombine --save-dir %t \
; RUN:   | FileCheck %s
; CHECK: error[miscompile]: after planted-wrong-fold (1st run on @even)

; RUN: %exits 3 irwhy %s %planted -passes=planted-wrong-fold --solver-effort=0 \
; RUN:   | FileCheck %s --check-prefix=OPEN
; OPEN: warning[open-choice]

define i64 @even() {
  %any = freeze i64 poison
  %odd = or i64 %any, 1
  %r = xor i64 %odd, 1
  ret i64 %r
}
