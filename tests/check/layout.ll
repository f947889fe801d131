; RUN: %rules %s
; RUN: sed '1i target datalayout = "e-i64:64"' %s | irwhy check - --error=all

%row = type { i32, i64 }
%same = type { i32, i32 }

declare void @runtime(ptr)

define i32 @f() {
  %r = alloca %row
  %s = alloca %same
  %member = getelementptr %row, ptr %r, i32 0, i32 1
  store i64 0, ptr %member
  call void @runtime(ptr %s)
  call void @runtime(ptr %r) ; warning: missing-data-layout
  %bytes = getelementptr i8, ptr %r, i64 4
  %low = load i32, ptr %bytes ; warning: missing-data-layout
  ret i32 %low
}
