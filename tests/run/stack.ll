; RUN: %markers %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @use(ptr %p) noinline {
  store volatile i8 0, ptr %p
  ret void
}

; Each round takes 1,024 bytes, once it is aligned.
define void @grow(i32 %rounds) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = alloca [1009 x i8] ; <~ padded: stack-overflow after 8,194 rounds ; <~ nested: stack-overflow
  call void @use(ptr %slot)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @bad.padded() {
  call void @grow(i32 8200)
  ret void
}

define void @good.fits() {
  call void @grow(i32 8100)
  ret void
}

define void @good.returns() {
  call void @grow(i32 8000)
  call void @grow(i32 8000)
  ret void
}

define void @bad.nested() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %outer = alloca [1048576 x i8] ; <- nested
  call void @use(ptr %outer)
  call void @grow(i32 6000)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @good.restored() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %saved = call ptr @llvm.stacksave()
  %slot = alloca i8, i32 100000
  call void @use(ptr %slot)
  call void @llvm.stackrestore(ptr %saved)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A lifetime marker gives nothing back.
define void @bad.markers() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = alloca [1000 x i8] ; <~ markers: stack-overflow
  call void @llvm.lifetime.start(ptr %slot)
  call void @use(ptr %slot)
  call void @llvm.lifetime.end(ptr %slot)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 9000
  br i1 %more, label %loop, label %done
done:
  ret void
}
