; With a poison step, LLVM 22's loop-vectorize miscompiles the second loop, but
; only from the trip count that an earlier loop pass has cached. That is not
; the fault of lcssa, which runs just before that loop pass.
; REQUIRES: x86-64
; RUN: %exits 1 irwhy %s -O2 --no-codegen --save-dir=%t | grep 'the fault is in loop-vectorize'

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @f(i32 %x, ptr %p, i32 %x1, i32 %x2, i32 %x3, ptr %p4, i32 %x5) {
entry:
  %v20 = and i32 %x3, 63
  br label %bb21

bb21:
  %v22 = phi i32 [ 0, %entry ], [ %v31, %bb21 ]
  %v23 = phi i32 [ %x2, %entry ], [ %v30, %bb21 ]
  %v24 = load i32, ptr %p, align 4
  %v25 = icmp ult i32 %v24, %v24
  %v26 = shl i32 %x3, %v24
  %v27 = select i1 %v25, i32 %v26, i32 %v24
  %v28 = add i32 %v22, 0
  %v29 = getelementptr i32, ptr %p4, i32 %v28
  store i32 %v27, ptr %v29, align 4
  %v30 = sub i32 %v23, %v24
  %v31 = add i32 %v22, 1
  %v32 = icmp ne i32 %v22, %v20
  br i1 %v32, label %bb21, label %bb43

bb43:
  %v47 = and i32 %v23, 63
  br label %bb48

bb48:
  %v49 = phi i32 [ 0, %bb43 ], [ %v57, %bb52 ]
  %v51 = icmp ule i32 %v49, %v47
  br i1 %v51, label %bb52, label %bb58

bb52:
  %v53 = sub i32 %v49, 0
  %v54 = add i32 %v49, 3
  %v55 = getelementptr i32, ptr %p, i32 %v54
  store i32 %v53, ptr %v55, align 4
  %v57 = add i32 %v49, 1
  br label %bb48

bb58:
  ret void
}
