; RUN: opt -passes=instcombine -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after instcombine (1st run on @copy), @copy leaves poison at %to+1 in place of 0
; on this input to @copy:
;   %to points to 2 bytes
;   %from points to 2 bytes
;   %first = poison
;   all memory is 0

define void @copy(ptr %to, ptr %from, i8 %first) {
  store i8 %first, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)
  ret void
}

; The test fails for as long as this is the output:
; WRONG: define void @copy(ptr %to, ptr %from, i8 %first) {
; WRONG-NEXT: store i8 %first, ptr %from, align 1
; WRONG-NEXT: %1 = load i16, ptr %from, align 1
; WRONG-NEXT: store i16 %1, ptr %to, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
