; RUN: opt -passes=tailcallelim -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after tailcallelim (1st run on @first), @main has undefined behaviour
; on this input to @main:
;   all memory is 0

target triple = "x86_64-unknown-linux-gnu"

@list = global [24 x i8] zeroinitializer, align 16

define i32 @next() noinline {
  %scratch = alloca [256 x i8]
  call void @llvm.memset.p0.i64(ptr %scratch, i8 0, i64 256, i1 true)
  %argument = va_arg ptr @list, i32
  ret i32 %argument
}

define i32 @first(i32 %count, ...) noinline {
  call void @llvm.va_start.p0(ptr @list)
  %argument = call i32 @next()
  ret i32 %argument
}

define i32 @main() {
  %got = call i32 (i32, ...) @first(i32 1, i32 42)
  %wrong = sub i32 %got, 42
  ret i32 %wrong
}

; The test fails for as long as this is the output:
; WRONG: @list = global [24 x i8] zeroinitializer, align 16
; WRONG: define i32 @next() #0 {
; WRONG-NEXT: %scratch = alloca [256 x i8], align 1
; WRONG-NEXT: call void @llvm.memset.p0.i64(ptr %scratch, i8 0, i64 256, i1 true)
; WRONG-NEXT: %argument = va_arg ptr @list, i32
; WRONG-NEXT: ret i32 %argument
; WRONG-NEXT: }
; WRONG: define i32 @first(i32 %count, ...) #0 {
; WRONG-NEXT: tail call void @llvm.va_start.p0(ptr @list)
; WRONG-NEXT: %argument = tail call i32 @next()
; WRONG-NEXT: ret i32 %argument
; WRONG-NEXT: }
; WRONG: define i32 @main() {
; WRONG-NEXT: %got = tail call i32 (i32, ...) @first(i32 1, i32 42)
; WRONG-NEXT: %wrong = sub i32 %got, 42
; WRONG-NEXT: ret i32 %wrong
; WRONG-NEXT: }
; WRONG: attributes #0 = { noinline }
