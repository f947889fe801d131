; RUN: %markers %s

target triple = "x86_64-pc-linux-gnu"

@word = global i64 0
declare void @mystery()

define fastcc void @quick() { ; <- convention
  ret void
}

define i32 @identity(i32 %x) { ; <- type
  ret i32 %x
}

define void @by_value(ptr byval(i64) %p) {
  store i64 1, ptr %p
  ret void
}

define void @strict(ptr nonnull noundef %p) { ; <- second_call
  ret void
}

define void @good.agreeing() {
  call fastcc void @quick()
  call i32 (i32, ...) @identity(i32 1)
  call void @by_value(ptr byval(i64) @word)
  %untouched = load i64, ptr @word
  %zero = icmp eq i64 %untouched, 0
  call void @llvm.assume(i1 %zero)
  ret void
}

define void @bad.convention() {
  call void @quick() ; <~ convention: call-convention-mismatch `fastcc`, but is called with `ccc`
  ret void
}

define void @bad.type() {
  call i32 @identity(i32 1)
  %f = select i1 true, ptr @identity, ptr null
  call i32 %f(i64 1) ; <~ type: call-type-mismatch is called as `i32 (i64)`
  ret void
}

define void @bad.byval() {
  call void @by_value(ptr @word) ; <~ byval: call-type-mismatch `byval` only in the callee
  ret void
}

; Only a function's first call is sure to take the plain path.
define void @bad.second_call() {
  call void @strict(ptr @word)
  call void @strict(ptr null) ; <~ second_call: broken-attribute `nonnull`
  ret void
}

define void @bad.too_small() {
  call void @strict(ptr dereferenceable(8) @word)
  call void @strict(ptr dereferenceable(9) @word) ; <~ too_small: broken-attribute dereferenceable(9)
  ret void
}

define void @bad.result() {
  call noundef range(i32 0, 5) i32 @identity(i32 4)
  call noundef range(i32 0, 5) i32 @identity(i32 5) ; <~ result: broken-attribute it is 5
  ret void
}

define void @bad.noreturn() {
  call i32 @identity(i32 1) noreturn ; <~ noreturn: broken-attribute `noreturn`
  ret void
}

define void @bad.data() {
  call void @word() ; <~ data: invalid-target @word, which is not a function
  ret void
}

define void @bad.label() {
  indirectbr ptr blockaddress(@bad.label, %b), [label %a] ; <~ label: invalid-target
a:
  br label %b
b:
  ret void
}

define void @bad.unreachable() {
  unreachable ; <~ unreachable: unreachable-reached
}

define void @bad.assumption() {
  call void @llvm.assume(i1 false) ; <~ assumption: false-assumption
  ret void
}

define i32 @second(i32 %first, ...) {
  %list = alloca { i32, i32, ptr, ptr }
  call void @llvm.va_start(ptr %list)
  %x = va_arg ptr %list, i32 ; <- missing_argument
  call void @llvm.va_end(ptr %list)
  ret i32 %x
}

define i32 @forward(i32 %first, ...) {
  %x = musttail call i32 (i32, ...) @second(i32 %first, ...)
  ret i32 %x
}

define void @bad.byval_size() {
  call void @by_value(ptr byval(i32) @word) ; <~ byval_size: call-type-mismatch one `byval` size
  ret void
}

define void @bad.byval_alignment() {
  %p = alloca [8 x i8], align 1
  call void @by_value(ptr byval(i64) align 8 %p) ; <~ byval_alignment: broken-attribute `align`
  ret void
}

define void @good.variable_argument() {
  call noundef range(i32 7, 8) i32 (i32, ...) @forward(i32 1, i32 7)
  call noundef range(i32 7, 8) i32 (i32, ...) @second(i32 1, i32 7)
  ret void
}

define void @bad.missing_argument() {
  call noundef i32 (i32, ...) @second(i32 1) ; <~ missing_argument: vararg-mismatch @second is given 1 argument
  ret void
}

define void @unknown.function() {
  call void @mystery() ; <~ function: unsupported @mystery
  ret void
}

define void @good.empty_assembly() {
  %hidden = call i32 asm sideeffect "", "=r,0,~{memory}"(i32 7)
  %slot = alloca i32
  call void asm "", "=*imr,0"(ptr elementtype(i32) %slot, i32 %hidden)
  %stored = load i32, ptr %slot
  %same = icmp eq i32 %stored, 7
  call void @llvm.assume(i1 %same)
  ret void
}

define void @unknown.assembly() {
  call void asm sideeffect "cld", ""() ; <~ assembly: unsupported inline assembly
  ret void
}

define void @unknown.scalable() {
  %v = add <vscale x 2 x i8> zeroinitializer, zeroinitializer ; <~ scalable: unsupported vscale
  ret void
}
