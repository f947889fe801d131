; Testing cannot decide this. A proof does, but not with a check turned off.
; RUN: irwhy compare %s | FileCheck %s --check-prefix=PROVED
; PROVED: verdict: ok, and proved.

; RUN: %exits 3 irwhy compare %s --no-check=broken-flag | FileCheck %s --check-prefix=NONDET
; NONDET: warning[open-choice]

define i64 @src() {
  %any = freeze i64 poison
  %r = add i64 %any, 1000
  ret i64 %r
}

define i64 @tgt() {
  ret i64 5
}
