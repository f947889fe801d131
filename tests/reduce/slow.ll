; With one `xor` the pass outlasts the quick test's limit, but is no hang.
; RUN: irwhy reduce %s %planted -passes=planted-slowness --max-pass-time=0.5 -o %t.ll
; RUN: FileCheck %s < %t.ll
; CHECK-COUNT-2: = xor
; CHECK-NEXT: ret

define void @f() {
entry:
  %first = xor i8 0, 0
  %second = xor i8 0, 0
  %other = add i8 0, 0
  ret void
}
