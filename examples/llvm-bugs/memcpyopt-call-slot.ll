; RUN: opt -passes=memcpyopt -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after memcpyopt (1st run on @second_step), @second_step has 100 at offset 0 of %state in place of 0 when it calls @step
; on this input to @second_step:
;   all calls give 0

define i64 @second_step() {
entry:
  %state = alloca i64
  %copy = alloca i64
  br label %loop

loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  call void @step(ptr captures(none) %state, i1 zeroext %first)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %state, i64 8, i1 false)
  %seen = load i64, ptr %copy
  store i64 100, ptr %copy
  br i1 %first, label %loop, label %done

done:
  ret i64 %seen
}

declare void @step(ptr, i1 zeroext)

; The test fails for as long as this is the output:
; WRONG: define i64 @second_step() {
; WRONG: %state = alloca i64, align 8
; WRONG-NEXT: %copy = alloca i64, align 8
; WRONG-NEXT: br label %loop
; WRONG: %first = phi i1 [ true, %entry ], [ false, %loop ]
; WRONG-NEXT: call void @step(ptr captures(none) %copy, i1 zeroext %first)
; WRONG-NEXT: %seen = load i64, ptr %copy, align 4
; WRONG-NEXT: store i64 100, ptr %copy, align 4
; WRONG-NEXT: br i1 %first, label %loop, label %done
; WRONG: ret i64 %seen
; WRONG-NEXT: }
; WRONG: attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
