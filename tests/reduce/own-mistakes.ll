; Reducing a crash may add undefined behaviour, which is not reported as the user's.
; RUN: irwhy reduce %s %planted -passes=planted-division-crash -o %t.ll --report=%t.md \
; RUN:   | FileCheck %s --implicit-check-not='mistake of its own' --implicit-check-not=division-by-zero
; RUN: grep 'sdiv i8 0, 0' %t.ll && not grep 'divisor' %t.md
; CHECK: error[pass-crash]

define i32 @scale(i32 %x) {
  %part = sdiv i32 %x, 7
  ret i32 %part
}
