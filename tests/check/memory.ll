; RUN: %rules %s
target datalayout = "e-i64:64"

@table = global [4 x i32] zeroinitializer, align 4
@fixed = constant i32 1
@unsized = external global [0 x i32]
@replaceable = weak global i32 0
@flag = global i8 0

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @take(ptr)
declare void @copy(ptr byval(i32))
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @bounds(i64 %i) {
  %slot = alloca i32
  store i64 0, ptr %slot, align 4 ; error: out-of-bounds 8 bytes at offset 0 of %slot
  store i32 0, ptr getelementptr (i32, ptr @table, i64 3)
  store i32 0, ptr getelementptr (i32, ptr @table, i64 4) ; error: out-of-bounds offset 16
  store i32 0, ptr getelementptr (i32, ptr @table, i64 -1) ; error: out-of-bounds offset -4
  store i32 0, ptr getelementptr (i32, ptr @unsized, i64 9)
  store i32 0, ptr getelementptr (i32, ptr @replaceable, i64 1)
  %any = getelementptr i32, ptr @table, i64 %i
  store i32 0, ptr %any
  %block = call ptr @malloc(i64 6)
  call void @llvm.memset.p0.i64(ptr %block, i8 0, i64 8, i1 false) ; error: out-of-bounds
  ret void
}

define void @put(ptr %p, i64 %i, i1 %really) {
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at ; error: out-of-bounds offset 20
  ret void
}

define void @put_if_fits(ptr %p, i64 %i, i64 %length) {
  %fits = icmp ult i64 %i, %length
  br i1 %fits, label %put, label %done
put:
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  br label %done
done:
  ret void
}

define void @through_calls(i64 %length) {
  call void @put_if_fits(ptr @table, i64 5, i64 4)
  call void @put_if_fits(ptr @table, i64 5, i64 %length)
  call void @put(ptr @table, i64 5, i1 true)
  ret void
}

define void @alignment(ptr %given) {
  %slot = alloca [4 x i32], align 8
  store i64 0, ptr %slot, align 8
  store i64 0, ptr %slot, align 16 ; error: misaligned-access only aligned to 8
  %second = getelementptr i32, ptr %slot, i64 1
  store i64 0, ptr %second ; error: misaligned-access only aligned to 4
  store i64 0, ptr %given, align 64
  ret void
}

define void @constants() {
  store i32 2, ptr @fixed ; error: write-to-constant
  ret void
}

define void @null(i1 %rarely) {
  br i1 %rarely, label %trap, label %usual
trap:
  store i32 0, ptr null
  br label %usual
usual:
  %x = load i32, ptr null ; error: null-dereference
  ret void
}

define void @lifetimes(i1 %again) {
  %slot = alloca i32
  br label %scope
scope:
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 0, ptr %slot
  call void @take(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %again, label %scope, label %after
after:
  store i32 1, ptr %slot ; error: use-outside-lifetime
  %block = call ptr @malloc(i64 4)
  call void @free(ptr %block)
  store i32 1, ptr %block ; error: use-after-free
  ret void
}

define ptr @dangling() {
  %slot = alloca i32
  %held = alloca ptr
  store ptr %slot, ptr %held
  %again = load ptr, ptr %held
  ret ptr %again ; warning: use-after-return %slot is returned
}

define void @tail_calls() {
  %slot = alloca i32
  store i32 0, ptr %slot
  tail call void @copy(ptr byval(i32) %slot)
  tail call void @take(ptr @table)
  tail call void @take(ptr %slot) ; error: broken-tail-call
  ret void
}

define i8 @widths(i1 %truth) {
  %narrow = alloca i8
  store i1 %truth, ptr %narrow
  %same = load i1, ptr %narrow
  %wide = load i8, ptr %narrow ; warning: bool-width-mismatch stored as `i1` and loaded as `i8`
  %reused = alloca i8
  store i1 %truth, ptr %reused
  store i8 3, ptr %reused
  %three = load i8, ptr %reused
  ret i8 %wide
}

define i1 @get_flag() {
  %truth = load i1, ptr @flag ; warning: bool-width-mismatch stored as `i8` and loaded as `i1`
  ret i1 %truth
}

define void @set_flag() {
  store i8 1, ptr @flag
  ret void
}

define void @members(ptr %table) {
  %pair = alloca { i64, i64 }
  store i64 0, ptr %pair
  %whole = load { i64, i64 }, ptr %pair ; error: uninitialized-load
  %set = extractvalue { i64, i64 } %whole, 0
  %unset = extractvalue { i64, i64 } %whole, 1
  %fine = getelementptr i8, ptr %table, i64 %set
  store i8 0, ptr %fine
  %wild = getelementptr i8, ptr %table, i64 %unset
  store i8 0, ptr %wild
  ret void
}

define void @any_byte_is_less() {
  %slot = alloca i8
  %byte = load i8, ptr %slot
  %wide = sext i8 %byte to i32
  %less = icmp slt i32 %wide, 256
  br i1 %less, label %done, label %done
done:
  ret void
}

; The tag is 1 or 2, which the walk does not keep. So the payload may never be read.
define i32 @payload_of_other_variant(i1 %c) {
  %enum = alloca { i32, i32 }
  %variant = select i1 %c, i32 1, i32 2
  store i32 %variant, ptr %enum
  %tag = load i32, ptr %enum
  switch i32 %tag, label %unit [ i32 7, label %filled ]
filled:
  %at = getelementptr i8, ptr %enum, i64 4
  %payload = load i32, ptr %at, !noundef !{} ; warning: uninitialized-load
  ret i32 %payload
unit:
  ret i32 0
}

define i32 @payload_of_own_variant(i1 %c) {
  %enum = alloca { i32, i32 }
  store i32 7, ptr %enum
  br i1 %c, label %match, label %unit
match:
  %tag = load i32, ptr %enum
  switch i32 %tag, label %unit [ i32 7, label %filled ]
filled:
  %at = getelementptr i8, ptr %enum, i64 4
  %payload = load i32, ptr %at, !noundef !{} ; error: uninitialized-load
  ret i32 %payload
unit:
  ret i32 0
}
