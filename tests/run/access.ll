; RUN: %markers %s
; Accesses that are volatile, narrower than their bytes, bounded by `inrange`, or a free.

@tables = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@held = global ptr getelementptr inrange(-4, 4) (i8, ptr @tables, i64 8)

declare ptr @malloc(i64)
declare void @free(ptr)

define void @unknown.volatile_null() {
  store volatile i32 0, ptr null ; <~ volatile_null: unsupported a volatile access
  ret void
}

define void @unknown.volatile_copy() {
  %to = alloca i32
  call void @llvm.memcpy(ptr %to, ptr inttoptr (i64 16 to ptr), i64 4, i1 true) ; <~ volatile_copy: unsupported
  ret void
}

define void @bad.volatile_past_the_end() {
  %slot = alloca i32
  store volatile i64 0, ptr %slot, align 4 ; <~ volatile_past_the_end: out-of-bounds
  ret void
}

define void @bad.flag() {
  %slot = alloca i8
  store i8 2, ptr %slot
  %flag = load i1, ptr %slot ; <~ flag: bool-width-mismatch 1 bit is loaded
  br i1 %flag, label %done, label %done
done:
  ret void
}

define void @bad.odd_width() {
  %slot = alloca i32
  store i32 -1, ptr %slot
  load i20, ptr %slot, !noundef !{} ; <~ odd_width: bool-width-mismatch 20 bits
  ret void
}

define void @bad.lanes() {
  %slot = alloca i8
  store i8 15, ptr %slot
  load <3 x i1>, ptr %slot, !noundef !{} ; <~ lanes: bool-width-mismatch 3 bits
  ret void
}

; Passes copy such a value as a wider integer, and clear it with memset.
define void @good.copied_and_cleared() {
  %from = alloca i32
  %to = alloca i32
  store i32 -1, ptr %from
  %unused = load i20, ptr %from
  store i20 -1, ptr %from
  %wide = load i32, ptr %from
  store i32 %wide, ptr %to
  load i20, ptr %to, !noundef !{}
  call void @llvm.memset(ptr %to, i8 0, i64 4, i1 false)
  load <3 x i1>, ptr %to, !noundef !{}
  ret void
}

define i32 @entry(i64 %index) {
  %table = load ptr, ptr @held
  %at = getelementptr i32, ptr %table, i64 %index
  %x = load i32, ptr %at ; <~ after_range: out-of-bounds `inrange` ; <~ before_range: out-of-bounds
  ret i32 %x
}

define void @good.in_range() {
  call i32 @entry(i64 -1)
  call i32 @entry(i64 0)
  load i32, ptr getelementptr (i8, ptr @tables, i64 12)
  ret void
}

define void @bad.after_range() {
  call i32 @entry(i64 1)
  ret void
}

define void @bad.before_range() {
  call i32 @entry(i64 -2)
  ret void
}

define void @use_and_free(ptr noalias %used, ptr %freed) {
  %second = getelementptr i32, ptr %used, i64 1
  store i32 1, ptr %second ; <- freed_through_other
  call void @free(ptr %freed) ; <~ freed_through_other: broken-noalias freed through another
  ret void
}

define void @bad.freed_through_other() {
  %block = call ptr @malloc(i64 8)
  call void @use_and_free(ptr %block, ptr %block)
  ret void
}

define void @read_and_free(ptr %read, ptr noalias %freed) {
  load i32, ptr %read
  call void @free(ptr %freed) ; <~ read_through_other: broken-noalias freed through it
  ret void
}

define void @bad.read_through_other() {
  %block = call ptr @malloc(i64 8)
  call void @read_and_free(ptr %block, ptr %block)
  ret void
}

define void @own(ptr noalias %block) {
  store i32 1, ptr %block
  call void @free(ptr %block)
  ret void
}

define void @untouched(ptr noalias %unused, ptr %freed, i1 %never) {
  br i1 %never, label %use, label %done
use:
  store i32 1, ptr %unused
  br label %done
done:
  call void @free(ptr %freed)
  ret void
}

define void @good.freed() {
  %first = call ptr @malloc(i64 8)
  %second = call ptr @malloc(i64 8)
  call void @use_and_free(ptr %first, ptr %second)
  call void @own(ptr %first)
  %third = call ptr @malloc(i64 8)
  call void @untouched(ptr %third, ptr %third, i1 false)
  ret void
}
