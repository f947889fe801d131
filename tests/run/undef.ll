; RUN: %markers %s

%Padded = type { i8, i32 }
@sink = global i32 0
@decimal = constant [3 x i8] c"%d\00"
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)

define void @branch(i1 %c) {
  br i1 %c, label %yes, label %no ; <- through_memory_and_calls
yes:
  store volatile i32 1, ptr @sink
  ret void
no:
  ret void
}

define void @bad.through_memory_and_calls() {
  %slot = alloca i32 ; <- through_memory_and_calls
  %x = load i32, ptr %slot ; <~ through_memory_and_calls: uninitialized-load %slot is read before
  store i32 %x, ptr @sink
  %y = load i32, ptr @sink
  %c = icmp eq i32 %y, 12345
  call void @branch(i1 %c) ; <- through_memory_and_calls
  ret void
}

define void @good.copied_and_computed_with() {
  %slot = alloca i32
  %x = load i32, ptr %slot
  %y = mul i32 %x, 3
  store i32 %y, ptr @sink
  ret void
}

define void @good.bit_field() {
  %slot = alloca i32
  %old = load i32, ptr %slot
  %cleared = and i32 %old, -241
  %set = or i32 %cleared, 80
  store i32 %set, ptr %slot
  %word = load i32, ptr %slot
  %top = shl i32 %word, 24
  %field = ashr i32 %top, 28
  call i32 (ptr, ...) @printf(ptr @decimal, i32 %field)
  ret void
}

define void @bad.neighbouring_bit() {
  %slot = alloca i32
  %old = load i32, ptr %slot ; <~ neighbouring_bit: uninitialized-load
  %set = or i32 %old, 240
  %field = and i32 %set, 248
  call i32 (ptr, ...) @printf(ptr @decimal, i32 %field)
  ret void
}

; The mask is approximate here, so a replay must find the value that matters.
define void @bad.one_value_in_many() {
  %slot = alloca i8
  %x = load i8, ptr %slot ; <~ one_value_in_many: uninitialized-load
  %wide = sext i8 %x to i32
  %c = icmp eq i32 %wide, 97
  call void @branch(i1 %c)
  ret void
}

; And here there is none, though the mask cannot tell.
define void @unknown.fixed_after_all() {
  %slot = alloca i8
  %x = load i8, ptr %slot ; <~ fixed_after_all: possibly-undef
  %wide = sext i8 %x to i32
  %c = icmp sgt i32 %wide, 1000
  call void @branch(i1 %c)
  ret void
}

define void @bad.heap() {
  %block = call ptr @malloc(i64 8) ; <- heap
  %x = load i32, ptr %block ; <~ heap: uninitialized-load the block from malloc
  call i32 (ptr, ...) @printf(ptr @decimal, i32 %x)
  ret void
}

define void @good.zeroed_heap() {
  %block = call ptr @calloc(i64 2, i64 4)
  %x = load i32, ptr %block
  call i32 (ptr, ...) @printf(ptr @decimal, i32 %x)
  ret void
}

define void @bad.copied() {
  %from = alloca i32 ; <- copied
  call void @llvm.memcpy(ptr @sink, ptr %from, i64 4, i1 false) ; <~ copied: uninitialized-load
  %x = load i32, ptr @sink
  %q = udiv i32 1, %x ; <- copied
  ret void
}

define void @good.divisor_with_a_set_bit() {
  %odd = or i32 undef, 1
  %q = udiv i32 1, %odd
  ret void
}

define void @bad.padding() {
  %slot = alloca %Padded
  store %Padded { i8 1, i32 2 }, ptr %slot ; <~ padding: uninitialized-load padding
  %x = load i32, ptr %slot
  call i32 (ptr, ...) @printf(ptr @decimal, i32 %x)
  ret void
}

define void @good.padding_cut_off() {
  %slot = alloca %Padded
  store %Padded { i8 1, i32 2 }, ptr %slot
  %x = load i32, ptr %slot
  %low = and i32 %x, 255
  call i32 (ptr, ...) @printf(ptr @decimal, i32 %low)
  ret void
}

define void @bad.on_one_path() {
entry:
  %slot = alloca i1
  %never = icmp eq ptr @sink, null
  br i1 %never, label %set, label %use
set:
  store i1 true, ptr %slot
  br label %use
use:
  %x = load i1, ptr %slot ; <~ on_one_path: uninitialized-load
  call void @branch(i1 %x)
  ret void
}

define void @bad.after_lifetime_start() {
  %slot = alloca i1
  call void @llvm.lifetime.start(ptr %slot)
  store i1 true, ptr %slot
  call void @llvm.lifetime.start(ptr %slot)
  %x = load i1, ptr %slot ; <~ after_lifetime_start: uninitialized-load
  call void @branch(i1 %x)
  ret void
}

define void @bad.literal() {
entry:
  br label %next
next:
  %x = phi i32 [ undef, %entry ] ; <~ literal: undef-constant
  switch i32 %x, label %done [ i32 1, label %done ]
done:
  ret void
}

define void @good.frozen() {
  %x = freeze i1 poison
  call void @branch(i1 %x)
  ret void
}

define void @good.no_case_can_match() {
  %slot = alloca i32
  store i16 1, ptr %slot
  %x = load i32, ptr %slot
  switch i32 %x, label %done [ i32 2, label %done ]
done:
  ret void
}

define void @bad.a_case_can_match() {
  %slot = alloca i32
  store i16 1, ptr %slot
  %x = load i32, ptr %slot ; <~ a_case_can_match: uninitialized-load part of %slot
  switch i32 %x, label %done [ i32 65537, label %done ]
done:
  ret void
}

define void @unknown.divisor_never_zero() {
  %low = and i32 undef, 3 ; <~ divisor_never_zero: possibly-undef
  %positive = add i32 %low, 1
  %q = udiv i32 8, %positive
  ret void
}
