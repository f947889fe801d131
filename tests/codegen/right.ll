; Correct machine code is never accused, whatever the IR leaves open, and
; however its values are passed.
;
; REQUIRES: qemu
; DEFINE: %{ok} = irwhy codegen %s --inputs 150
; RUN: %{ok} -O2 -mtriple=x86_64-linux-gnu | FileCheck %s
; RUN: %{ok} -O0 -mtriple x86_64-linux-gnu | FileCheck %s
; RUN: %{ok} -O2 -mtriple=aarch64-linux-gnu | FileCheck %s
; RUN: %{ok} -O0 -mtriple=aarch64-linux-gnu | FileCheck %s
; RUN: %{ok} -O2 -mtriple=riscv64-linux-gnu -target-abi=lp64d -mattr=+m,+a,+f,+d,+c,+v | FileCheck %s
; CHECK: verdict: ok, as far as it was tested.
; CHECK-NEXT: as machine code for {{.*}}, 33 of 33 functions do what the IR says

%pair = type { i64, double, [3 x i8] }

@table = internal global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@theirs = external global i64
@own = internal thread_local global i32 3
@text = private constant [3 x i8] c"hi\00"
@names = private unnamed_addr constant [1 x ptr] [ptr @text]

declare void @sink(ptr, ...)
declare i32 @source(ptr)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare void @copy(ptr byval(%pair) align 8)
declare void @stop() noreturn
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @realloc(ptr, i64)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i64 @strlen(ptr)

define i33 @odd(i33 %a, i1 %b, i8 signext %c) {
  %wide = sext i8 %c to i33
  %chosen = select i1 %b, i33 %a, i33 %wide
  ret i33 %chosen
}

define i128 @divide(i128 %a, i128 %b) {
  %quotient = sdiv i128 %a, %b
  ret i128 %quotient
}

define <3 x i16> @lanes(<3 x i16> %a, <3 x i1> %mask) {
  %kept = select <3 x i1> %mask, <3 x i16> %a, <3 x i16> <i16 1, i16 poison, i16 3>
  ret <3 x i16> %kept
}

define { i8, float } @members({ float, i8 } %in) {
  %number = extractvalue { float, i8 } %in, 0
  %out = insertvalue { i8, float } undef, float %number, 1
  ret { i8, float } %out
}

define void @by_value(ptr sret(%pair) align 8 %out, ptr byval(%pair) align 8 %in) {
  call void @copy(ptr byval(%pair) align 8 %in)
  %whole = load %pair, ptr %in
  store %pair %whole, ptr %out
  ret void
}

define double @nan(double %a, ptr %out) {
  %difference = fsub double %a, %a
  store double %difference, ptr %out
  ret double %difference
}

define float @fast(float %a, float %b) {
  %third = fdiv fast float %a, 3.0
  %sum = fadd fast float %third, %b
  ret float %sum
}

define double @fused(double %a, double %b, double %c) {
  %result = call double @llvm.fmuladd.f64(double %a, double %b, double %c)
  ret double %result
}

define double @remainder.of(double %a, double %b) {
  %result = frem double %a, %b
  ret double %result
}

define i32 @frozen(i32 %a, i32 %by) {
  %shifted = shl i32 %a, %by
  %any = freeze i32 %shifted
  ret i32 %any
}

define i64 @address(i1 %wanted) {
  %slot = alloca i8
  %number = ptrtoint ptr %slot to i64
  %result = select i1 %wanted, i64 %number, i64 0
  ret i64 %result
}

define void @bits(ptr %p, <4 x i1> %mask) {
  store <4 x i1> %mask, ptr %p
  ret void
}

define void @variadic(double %a, i32 %b) {
  call void (ptr, ...) @sink(ptr @text, double %a, i32 %b, ptr @table)
  ret void
}

define i32 @filled() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %status = call i32 @source(ptr %slot)
  %value = load i32, ptr %slot
  %sum = add i32 %status, %value
  ret i32 %sum
}

define i32 @unused_call(i32 %a) {
  %unused = call i32 @pure(i32 1)
  %used = call i32 @pure(i32 %a)
  ret i32 %used
}

define internal fastcc ptr @element(i2 %index) {
  %wide = zext i2 %index to i64
  %place = getelementptr i32, ptr @table, i64 %wide
  store i64 %wide, ptr @theirs
  ret ptr %place
}

define i32 @per_thread() {
  %place = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %old = load i32, ptr %place
  store i32 4, ptr %place
  ret i32 %old
}

define ptr @replace(ptr %old, i8 %size) {
  call void @free(ptr %old)
  %bytes = zext i8 %size to i64
  %new = call ptr @malloc(i64 %bytes)
  store i8 1, ptr %new
  ret ptr %new
}

define ptr @huge(i64 %bytes) {
  %new = call ptr @malloc(i64 %bytes)
  ret ptr %new
}

define i8 @huge_local(i32 %count) {
  %bytes = alloca i64, i32 %count
  store volatile i8 1, ptr %bytes
  %first = load volatile i8, ptr %bytes
  ret i8 %first
}

define i64 @length(ptr %text) {
  %bytes = call i64 @strlen(ptr %text)
  ret i64 %bytes
}

define void @gives_up(i1 %quietly) {
  br i1 %quietly, label %call, label %trap
call:
  call void @stop()
  unreachable
trap:
  call void @llvm.trap()
  unreachable
}

; These pointers have lost their provenance, but are no fixed numbers.
define ptr @laundered(ptr %out, i1 %tells) {
  %block = call ptr @malloc(i64 8)
  %number = ptrtoint ptr %block to i64
  %same = inttoptr i64 %number to ptr
  %beyond = getelementptr i8, ptr %same, i64 20
  store ptr %same, ptr %out
  %told = select i1 %tells, ptr %beyond, ptr null
  call void (ptr, ...) @sink(ptr %told)
  ret ptr %same
}

define ptr @grow(ptr %items) {
  %header = getelementptr i8, ptr %items, i64 -16
  store i64 1, ptr %header
  store i32 7, ptr %items
  %new = call ptr @realloc(ptr %header, i64 64)
  ret ptr %new
}

define void @writes_to(ptr %stream, i64 %count) {
  %few = and i64 %count, 1
  %none = icmp eq i64 %count, 0
  br i1 %none, label %end, label %write
write:
  call i64 @fwrite(ptr @text, i64 1, i64 %few, ptr %stream)
  br label %end
end:
  ret void
}

define void @tagged(ptr %out, i64 %tag) {
  %number = add i64 ptrtoint (ptr @theirs to i64), %tag
  %pointer = inttoptr i64 %number to ptr
  store ptr %pointer, ptr %out
  ret void
}

define internal void @forwards(i1 %tells, ...) {
  %list = alloca [32 x i8], align 8
  br i1 %tells, label %tell, label %end
tell:
  call void @llvm.va_start.p0(ptr %list)
  call void (ptr, ...) @sink(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  br label %end
end:
  ret void
}

define void @starts(i1 %tells) {
  call void (i1, ...) @forwards(i1 %tells, i64 1, double 2.0)
  ret void
}

define ptr @constants() {
  ret ptr @names
}

; The harness has a function of this name too.
define i32 @calloc(i32 %a) {
  ret i32 %a
}

; The mode is one that the caller has set, and the harness does not.
define double @stated_rounding(double %a, double %b, i1 %down) strictfp {
  br i1 %down, label %rounded, label %plain
rounded:
  %d = call double @llvm.experimental.constrained.fsub(double %a, double %b, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret double %d
plain:
  ret double %a
}

; The other bits of the byte show, if it was not stored as an i1.
define i8 @flag_from_byte(ptr %p) {
  %byte = load i8, ptr %p
  %flag = load i1, ptr %p
  %wide = zext i1 %flag to i8
  ret i8 %wide
}

; What is left of the address depends on where the local lies.
define ptr @rest_of_address(ptr %p, i1 %clears) {
entry:
  %local = alloca i8
  br i1 %clears, label %clear, label %done
clear:
  %slot = alloca ptr
  store ptr %local, ptr %slot
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 3, i1 false)
  %rest = load ptr, ptr %slot
  ret ptr %rest
done:
  ret ptr %p
}
