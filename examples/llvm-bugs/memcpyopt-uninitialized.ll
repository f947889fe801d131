; RUN: opt -passes=memcpyopt -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after memcpyopt (1st run on @forget), @forget leaves poison at %p in place of undef
; on this input to @forget:
;   %p points to 1 byte
;   %x = poison
;   all memory is 0

define void @forget(ptr %p, i8 %x) {
  %unset = alloca i8
  store i8 %x, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %unset, i64 1, i1 false)
  ret void
}

; The test fails for as long as this is the output:
; WRONG: define void @forget(ptr %p, i8 %x) {
; WRONG-NEXT: %unset = alloca i8, align 1
; WRONG-NEXT: store i8 %x, ptr %p, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG: attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
