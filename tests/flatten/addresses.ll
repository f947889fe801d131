; RUN: irwhy flatten %s -o %t.ll --list-kept 2>&1 | FileCheck %s --check-prefix=KEPT
; RUN: FileCheck %s < %t.ll
; RUN: irwhy flatten %t.ll | diff - %t.ll
; RUN: opt -passes=verify -disable-output %t.ll
; RUN: irwhy compare %s %t.ll
; RUN: %exits 2 irwhy flatten %t.ll -o %t.ll
target datalayout = "e-i64:64"

%point = type { i8, i32, [2 x i16] }
@table = global [8 x i32] zeroinitializer
@points = global [4 x %point] zeroinitializer
@text = external global [0 x i8]
@one = global i64 0
@link = global ptr getelementptr (i8, ptr @table, i64 4)
; KEPT: addresses.ll:[[@LINE-1]]: kept as an initializer: @link

declare void @take(ptr)
declare i32 @personality(...)

; CHECK-LABEL: @accesses(
; CHECK-NEXT: getelementptr inbounds [8 x i32], ptr @table, i64 0, i64 0
; CHECK-NEXT: store i32 1
; CHECK-NEXT: getelementptr inbounds nuw [8 x i32], ptr @table, i64 0, i64 7
; CHECK-NEXT: store i32 2
; CHECK-NEXT: [[POINT:%.*]] = getelementptr [4 x %point], ptr @points, i64 0, i64 1, i32 2
; CHECK-NEXT: getelementptr inbounds [2 x i16], ptr [[POINT]], i64 0, i64 0
; CHECK-NEXT: store i16 3
; CHECK-NEXT: [[WORD:%.*]] = getelementptr [8 x i32], ptr @table, i64 0, i64 1
; CHECK-NEXT: getelementptr i8, ptr [[WORD]], i64 2
; CHECK-NEXT: store i8 4
; CHECK-NEXT: getelementptr [0 x i8], ptr @text, i64 0, i64 5
; CHECK-NEXT: store i8 5
; CHECK-NEXT: store i64 6, ptr @one
; CHECK-NEXT: call void @take(ptr @table)
define void @accesses() {
  store i32 1, ptr @table
  store i32 2, ptr getelementptr inbounds nuw (i8, ptr @table, i64 28)
  store i16 3, ptr getelementptr (i8, ptr @points, i64 20)
  store i8 4, ptr getelementptr (i8, ptr @table, i64 6)
  store i8 5, ptr getelementptr (i8, ptr @text, i64 5)
  store i64 6, ptr @one
  call void @take(ptr @table)
  ret void
}

; CHECK-LABEL: @past_member(
; CHECK-NEXT: getelementptr [4 x %point], ptr @points, i64 0, i64 2, i32 1
; CHECK-NEXT: store i32 7
define void @past_member() {
  store i32 7, ptr getelementptr (i8, ptr getelementptr ([4 x %point], ptr @points, i64 0, i64 1), i64 16)
  ret void
}

; CHECK-LABEL: @indexed(
; CHECK-NEXT: %point = getelementptr inbounds [4 x %point], ptr @points, i64 0, i64 %i
; CHECK-NEXT: %member = getelementptr inbounds %point, ptr %point, i64 0, i32 1
define i32 @indexed(i64 %i) {
  %point = getelementptr inbounds [12 x i8], ptr @points, i64 %i
  %member = getelementptr inbounds i8, ptr %point, i64 4
  %value = load i32, ptr %member
  ret i32 %value
}

; CHECK-LABEL: @nested(
; CHECK-NOT: ptrtoint (
; CHECK-NOT: getelementptr (
; CHECK: insertelement
; CHECK: insertvalue
; CHECK-LABEL: @unwinds(
define { ptr, i64 } @nested(i32 %way, ptr %out) {
entry:
  switch i32 %way, label %other [ i32 1, label %join
                                  i32 2, label %join ]
other:
  store <2 x ptr> <ptr getelementptr (i8, ptr @table, i64 8), ptr null>, ptr %out
  br label %join
join:
  %at = phi ptr [ getelementptr (i8, ptr @table, i64 12), %entry ],
                [ getelementptr (i8, ptr @table, i64 12), %entry ], [ @table, %other ]
  store i32 0, ptr %at
  ret { ptr, i64 } { ptr getelementptr (i8, ptr @table, i64 12),
                     i64 add (i64 ptrtoint (ptr @table to i64), i64 1) }
}

; CHECK: catch ptr getelementptr (i8, ptr @table, i64 12)
define void @unwinds() personality ptr @personality {
  invoke void @take(ptr getelementptr (i8, ptr @table, i64 12)) to label %done unwind label %caught
caught:
  %thrown = landingpad { ptr, i32 } catch ptr getelementptr (i8, ptr @table, i64 12)
; KEPT-NEXT: addresses.ll:[[@LINE-1]]: kept as an operand of an exception pad
  br label %done
done:
  ret void
}
