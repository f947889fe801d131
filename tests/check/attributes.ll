; RUN: %rules %s
target datalayout = "e-i64:64"

@count = global i32 0
@kept = global ptr null
@nothing = constant ptr null

declare fastcc void @quick()
declare void @takes_two(i32, i32)
declare double @strlen(ptr)
declare void @needs(ptr noundef nonnull, ptr dereferenceable(8), i32 noundef range(i32 0, 4))
declare void @__cxa_throw(ptr, ptr, ptr)

define void @calls(ptr %p) {
  call fastcc void @quick()
  call void @quick() ; error: call-convention-mismatch
  call void @takes_two(i32 1) ; error: call-type-mismatch
  %length = call double @strlen(ptr %p) ; error: call-type-mismatch libc's strlen
  %held = alloca ptr
  store ptr @takes_two, ptr %held
  %callee = load ptr, ptr %held
  call void %callee() ; error: call-type-mismatch
  %wide = alloca i64
  call void @needs(ptr %p, ptr %wide, i32 3)
  call void @needs(ptr null, ptr %wide, i32 3) ; error: broken-attribute `nonnull`, but is null
  call void @needs(ptr %p, ptr @count, i32 3) ; error: broken-attribute only 4 bytes of @count
  call void @needs(ptr %p, ptr %p, i32 4) ; error: broken-attribute `range`, but is 4
  %none = load ptr, ptr @nothing, !nonnull !{}, !noundef !{} ; error: broken-attribute `!nonnull`
  ret void
}

define void @set(ptr %p) {
  store i32 1, ptr %p ; error: broken-effects %seen is marked `readonly`
  ret void
}

define void @looks(ptr readonly %seen, ptr %other) {
  %x = load i32, ptr %seen
  store i32 %x, ptr %other
  call void @set(ptr %seen)
  ret void
}

define i32 @pure(ptr %p) memory(argmem: read) {
  %own = alloca i32
  %x = load i32, ptr %p
  store i32 %x, ptr %own
  %y = load i32, ptr @count ; warning: broken-effects does not allow it to read
  ret i32 %y
}

define void @keeps(ptr captures(none) %p) {
  store ptr %p, ptr @kept ; warning: broken-captures
  ret void
}

define noundef nonnull ptr @gives() {
  ret ptr null ; error: broken-attribute the result is marked `nonnull`
}

define void @stops() noreturn {
  ret void ; error: broken-attribute `noreturn`
}

define void @again() norecurse {
  call void @again() ; error: broken-attribute `norecurse`
  ret void
}

define void @quiet(ptr %p) nounwind {
  call void @__cxa_throw(ptr %p, ptr %p, ptr null) ; error: broken-attribute `nounwind`
  unreachable
}

define void @move(ptr noalias %to, ptr %from) {
  store i32 0, ptr %to
  %x = load i32, ptr %from ; error: broken-noalias
  ret void
}

define void @copy(ptr noalias %to, ptr noalias %from) {
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  ret void
}

define void @aliases() {
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  call void @copy(ptr %pair, ptr %second)
  call void @move(ptr %pair, ptr %pair)
  ret void
}

define i32 @shifts(i32 %x, i1 %wide) {
  %unused = shl i32 %x, 40
  %over = shl i32 %x, 32 ; warning: oversized-shift an i32 is shifted by 32 bits
  %guarded = lshr i32 %x, 33
  %safe = select i1 %wide, i32 0, i32 %guarded
  %sum = add i32 %over, %safe
  ret i32 %sum
}

define i1 @overflows(i32 %x) {
  %wraps = add i32 %x, 1
  %next = add nsw i32 %x, 1 ; warning: broken-flag false for 2147483647 and 1
  %less = icmp slt i32 %next, %wraps
  ret i1 %less
}

define i32 @legs(i32 %animal) {
  switch i32 %animal, label %other [ i32 0, label %bird ]
bird:
  ret i32 2
other:
  unreachable ; error: unreachable-reached
}

define void @flags(ptr %out) {
  %fine = call i1 @overflows(i32 7)
  store i1 %fine, ptr %out
  %wrong = call i1 @overflows(i32 2147483647)
  store i1 %wrong, ptr %out
  %nan = fdiv nnan float 0.0, 0.0 ; warning: broken-flag `nnan`
  store float %nan, ptr %out
  %end = getelementptr inbounds i32, ptr @count, i64 1
  %far = getelementptr inbounds i32, ptr @count, i64 2 ; warning: broken-flag `inbounds`
  %past = icmp ugt ptr %far, %end
  store i1 %past, ptr %out
  %two = call i32 @legs(i32 0)
  %none = call i32 @legs(i32 1)
  ret void
}
