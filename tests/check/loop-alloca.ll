; RUN: %rules %s

declare i1 @use(ptr)

define void @variable() {
entry:
  br label %loop
loop:
  %slot = alloca i32 ; warning: stack-overflow each round of a loop
  %more = call i1 @use(ptr %slot)
  br i1 %more, label %loop, label %done
done:
  %after = alloca i32
  call i1 @use(ptr %after)
  ret void
}

define void @restored() {
entry:
  br label %loop
loop:
  %saved = call ptr @llvm.stacksave()
  %slot = alloca i32
  %more = call i1 @use(ptr %slot)
  br label %latch
latch:
  call void @llvm.stackrestore(ptr %saved)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Each node of a list must be new, and so may C's alloca().
define void @list() {
entry:
  br label %loop
loop:
  %head = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = alloca ptr
  store ptr %head, ptr %node
  %bytes = alloca i8, i64 24
  call i1 @use(ptr %bytes)
  %more = call i1 @use(ptr %node)
  br i1 %more, label %loop, label %done
done:
  ret void
}
