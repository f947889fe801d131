; RUN: %rules %s
; Poison is an error only where its use is undefined behaviour.
target datalayout = "e-i64:64"

@count = global i32 0
@format = constant [5 x i8] c"%d%%\00"
@nothing = constant ptr null

declare void @outside(ptr nonnull)
declare void @take(ptr)
declare double @sqrt(double)
declare i32 @printf(ptr, ...)

define i32 @ignores(ptr nonnull %context, i32 range(i32 0, 4) %small) {
  ret i32 0
}

define void @branches(i32 range(i32 0, 4) %small) {
  switch i32 %small, label %done []
done:
  ret void
}

define void @arguments() {
  call i32 @ignores(ptr null, i32 9)
  call i32 @ignores(ptr align 64 @count, i32 0)
  call void @outside(ptr null) ; warning: broken-attribute `nonnull`
  call void @outside(ptr noundef null) ; error: broken-attribute `nonnull`
  call void @branches(i32 3)
  call void @branches(i32 9) ; error: broken-attribute it is 9
  ret void
}

define void @loads() {
  %unused = load ptr, ptr @nothing, !nonnull !{}
  %defined = load ptr, ptr @nothing, !nonnull !{}, !noundef !{} ; error: broken-attribute
  %used = load ptr, ptr @nothing, !nonnull !{} ; error: broken-attribute `nonnull`
  store i8 0, ptr %used
  ret void
}

define range(i32 0, 2) i32 @only_returned() {
  ret i32 5 ; warning: broken-attribute `range`
}

define range(i32 0, 2) i32 @then_used() {
  ret i32 5 ; error: broken-attribute `range`
}

define void @results() {
  call i32 @only_returned()
  call noundef i32 @then_used()
  ret void
}

define void @dead(ptr %out) {
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  store i32 1, ptr %slot
  call void @llvm.lifetime.end(ptr %slot)
  %unused = load i32, ptr %slot
  call void @llvm.memcpy(ptr %out, ptr %slot, i64 4, i1 false) ; warning: use-outside-lifetime
  %divisor = load i32, ptr %slot ; error: use-outside-lifetime
  udiv i32 1, %divisor
  ret void
}

define void @against_memory(ptr %maybe_constant) memory(none) {
  %unused = load i32, ptr @count
  %given = load i32, ptr %maybe_constant ; warning: broken-effects
  %divisor = load i32, ptr @count ; error: broken-effects
  udiv i32 %given, %divisor
  ret void
}

define void @unused_root() {
  %slot = alloca double
  %unset = load double, ptr %slot
  call double @sqrt(double %unset)
  ret void
}

define void @formats() {
  %slot = alloca i32
  %spare = load i32, ptr %slot
  call i32 (ptr, ...) @printf(ptr @format, i32 1, i32 %spare)
  %printed = load i32, ptr %slot ; error: uninitialized-load
  call i32 (ptr, ...) @printf(ptr @format, i32 %printed)
  ret void
}

define void @crash() {
  store volatile i32 0, ptr null
  unreachable
}

define void @means_to_crash() {
  call void @crash()
  ret void
}

define void @own_copy(ptr byval(i32) %copy, ptr %given) {
  tail call void @take(ptr %given)
  tail call void @take(ptr %copy) ; error: broken-tail-call
  ret void
}
