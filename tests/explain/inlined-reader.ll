; The inliner gives the call an alias scope. It is still the same call.
; RUN: irwhy explain %s -passes=inline | FileCheck %s
; CHECK: verdict: ok

declare i8 @peek(ptr) memory(read)

define internal i8 @both(ptr %p, ptr noalias %q) {
  %first = load i8, ptr %q
  %second = call i8 @peek(ptr %p)
  %sum = add i8 %first, %second
  ret i8 %sum
}

define i8 @f(ptr %p) {
  %r = call i8 @both(ptr %p, ptr %p)
  ret i8 %r
}
