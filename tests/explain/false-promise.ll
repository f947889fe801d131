; A pass that makes a false promise is at fault, though nothing exploits it yet.
; RUN: %exits 1 irwhy %s -passes=forceattrs -force-attribute=leave:willreturn --save-dir=%t | FileCheck %s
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
