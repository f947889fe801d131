; A pass that adds a false attribute is at fault, though nothing exploits it yet.
; The flag is hidden in a script, since irwhy refuses it from a user.
; RUN: printf '#!/bin/sh\nexec opt "$@" -force-attribute=leave:willreturn\n' > %t.opt && chmod +x %t.opt
; RUN: %exits 1 irwhy %s -passes=forceattrs --opt=%t.opt --save-dir=%t | FileCheck %s
; CHECK: error[miscompile]: after forceattrs
; CHECK: the program exits during a call to @leave, which is marked `willreturn`

declare void @exit(i32)

define void @leave() {
  call void @exit(i32 0)
  unreachable
}

define i32 @main() {
  call void @leave()
  ret i32 1
}
