; RUN: opt -passes=memcpyopt -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after memcpyopt (1st run on @clear), @clear leaves 30 at %p in place of 0
; on this input to @clear:
;   %p points to 4 bytes
;   obj1 is empty
;   all memory holds arbitrary bytes
;   the 1st call to @fail throws

define void @clear(ptr %p) {
  store i8 0, ptr %p
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %p1
  %p2 = getelementptr i8, ptr %p, i64 2
  store i8 0, ptr %p2
  %p3 = getelementptr i8, ptr %p, i64 3
  store i8 0, ptr %p3
  call void @fail()
  ret void
}

declare void @fail() memory(inaccessiblemem: readwrite)

; The test fails for as long as this is the output:
; WRONG: define void @clear(ptr %p) {
; WRONG-NEXT: %p1 = getelementptr i8, ptr %p, i64 1
; WRONG-NEXT: %p2 = getelementptr i8, ptr %p, i64 2
; WRONG-NEXT: %p3 = getelementptr i8, ptr %p, i64 3
; WRONG-NEXT: call void @fail()
; WRONG-NEXT: call void @llvm.memset.p0.i64(ptr align 1 %p, i8 0, i64 4, i1 false)
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG: attributes #0 = { memory(inaccessiblemem: readwrite) }
; WRONG-NEXT: attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: write) }
