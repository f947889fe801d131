; RUN: %markers %s

target triple = "x86_64-pc-linux-gnu"

@word = global i32 1
@fixed = constant i32 0
@kept = global ptr null
declare i32 @putchar(i32)
declare ptr @malloc(i64)
declare ptr @strcpy(ptr, ptr)
declare void @exit(i32)

define void @set(ptr %p) {
  store i32 2, ptr %p ; <~ readonly: broken-effects marked `readonly` ; <~ argmem_read: broken-effects ; <~ tail: broken-tail-call
  ret void
}

define i32 @get(ptr %p) {
  %x = load i32, ptr %p ; <~ writeonly: broken-effects `writeonly` ; <~ readnone: broken-effects `readnone` ; <~ read_first: broken-attribute `initializes`
  ret i32 %x
}

define void @look(ptr readonly %p, ptr %q) { ; <- readonly
  call void @set(ptr %q)
  call void @set(ptr %p)
  ret void
}

define void @bad.readonly() {
  call void @look(ptr @word, ptr @word)
  ret void
}

define void @set_second(ptr readonly %p, ptr %q) {
  store ptr %p, ptr @kept
  call void @set(ptr %q)
  ret void
}

define void @good.readonly() {
  call void @set_second(ptr @word, ptr @word)
  %after = load ptr, ptr @kept
  call void @set(ptr %after)
  ret void
}

define void @bad.writeonly() {
  %x = call noundef i32 @get(ptr writeonly @word) ; <- writeonly
  ret void
}

define i32 @set_and_get(ptr %p) {
  call void @set(ptr %p)
  %x = call i32 @get(ptr %p)
  ret i32 %x
}

define void @good.reads_own_write() {
  call noundef i32 @set_and_get(ptr writeonly @word)
  call noundef i32 @set_and_get(ptr @word) memory(write)
  call noundef i32 @set_and_get(ptr initializes((0, 4)) @word)
  ret void
}

define void @bad.readnone() {
  call i32 @get(ptr readnone @word)
  ret void
}

define void @bad.argmem_read() {
  call void @set(ptr @word) memory(readwrite, argmem: read) ; <- argmem_read
  ret void
}

define void @set_global(ptr %p) #0 { ; <- argmem_only
  call void @set(ptr %p)
  store i32 3, ptr @word ; <~ argmem_only: broken-effects marked `memory(argmem: readwrite)`
  ret void
}

define void @bad.argmem_only() {
  call void @set_global(ptr @word)
  ret void
}

define i32 @get_global() memory(none) { ; <- none_reads
  %x = load i32, ptr @word ; <~ none_reads: broken-effects
  ret i32 %x
}

define void @bad.none_reads() {
  call noundef i32 @get_global()
  ret void
}

define i32 @self_contained() memory(none) {
  %local = alloca i32
  call void @set(ptr %local)
  call i32 @get(ptr @fixed)
  %x = call i32 @get(ptr %local)
  ret i32 %x
}

define void @good.none() {
  call noundef i32 @self_contained()
  ret void
}

define void @chatty() memory(read) { ; <- prints
  call i32 @putchar(i32 10) ; <~ prints: broken-effects input or output
  ret void
}

define void @bad.prints() {
  call void @chatty()
  ret void
}

define void @bad.allocates() {
  call ptr @malloc(i64 4) memory(none) ; <~ allocates: broken-effects allocates memory
  ret void
}

declare void @free(ptr)

define void @drop(ptr %p) {
  call void @free(ptr %p) ; <~ frees: broken-effects frees the block
  ret void
}

define void @bad.frees() {
  %block = call ptr @malloc(i64 4)
  call void @drop(ptr readonly %block)
  ret void
}

define void @bad.libc_writes() {
  call ptr @strcpy(ptr readonly @word, ptr @fixed) ; <~ libc_writes: broken-effects
  ret void
}

define void @keep(ptr %p) {
  store ptr %p, ptr @kept ; <- captured
  ret void
}

define void @bad.captured() {
  call void @keep(ptr captures(none) @word) ; <- captured
  %p = load ptr, ptr @kept
  load i32, ptr %p ; <~ captured: broken-captures
  ret void
}

define void @bad.captured_for_reading() {
  call void @keep(ptr captures(address, read_provenance) @word)
  %p = load ptr, ptr @kept
  load i32, ptr %p
  store i32 0, ptr %p ; <~ captured_for_reading: broken-captures
  ret void
}

define ptr @pass(ptr %p) {
  call void @keep(ptr %p)
  %copy = load ptr, ptr @kept
  store i32 1, ptr %copy
  store ptr null, ptr @kept
  ret ptr %copy
}

define void @good.captured_by_return() {
  %p = call ptr @pass(ptr captures(ret: address, provenance) @word)
  store i32 0, ptr %p
  call ptr @pass(ptr returned @word)
  ret void
}

define void @bad.returned_copy() {
  %p = call ptr @pass(ptr captures(address) @word)
  store i32 0, ptr %p ; <~ returned_copy: broken-captures
  ret void
}

define i32 @successor(i32 returned %x) { ; <- returned
  %y = add i32 %x, 1
  ret i32 %y ; <~ returned: broken-attribute returns something else
}

define void @bad.returned() {
  call i32 @successor(i32 1)
  ret void
}

define void @bad.read_first() {
  call noundef i32 @get(ptr initializes((0, 4)) @word)
  ret void
}

define void @set_half(ptr initializes((0, 4)) %p) { ; <- half_initialized
  store i16 0, ptr %p
  ret void ; <- half_initialized
}

define void @bad.half_initialized() {
  call void @set_half(ptr @word)
  load i16, ptr @word, !noundef !{}
  load i32, ptr @word, !noundef !{} ; <~ half_initialized: broken-attribute `initializes`
  ret void
}

define void @scratch(ptr dead_on_return %p) { ; <- dead_on_return
  store i16 0, ptr %p
  ret void ; <- dead_on_return
}

define void @bad.dead_on_return() {
  call void @scratch(ptr @word)
  load i16, ptr getelementptr (i8, ptr @word, i64 2), !noundef !{}
  load i16, ptr @word, !noundef !{} ; <~ dead_on_return: broken-attribute `dead_on_return`
  ret void
}

define void @bad.writable() {
  call i32 @get(ptr writable dereferenceable(4) @word)
  call i32 @get(ptr writable dereferenceable(4) @fixed) ; <~ writable: broken-attribute is constant
  ret void
}

define void @set_kept() {
  %p = load ptr, ptr @kept
  tail call void @set(ptr %p)
  ret void
}

define void @good.tail() {
  %local = alloca i32
  call void @keep(ptr %local)
  tail call void @set(ptr @word)
  call void @set_kept()
  ret void
}

define void @bad.tail() {
  %local = alloca i32 ; <- tail
  call void @keep(ptr %local)
  tail call void @set_kept() ; <- tail
  ret void
}

define void @spin(i8 %limit) mustprogress { ; <- endless
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %limit
  br i1 %more, label %loop, label %done ; <~ endless: broken-progress
done:
  ret void
}

define void @bad.endless() {
  call void @spin(i8 8)
  call void @spin(i8 7)
  ret void
}

define void @bad.endless_by_metadata() {
  br label %loop
loop:
  call i32 @get(ptr @word)
  br label %loop, !llvm.loop !0 ; <~ endless_by_metadata: broken-progress
}

define void @unknown.waits_on_volatile() mustprogress {
  br label %loop
loop:
  load volatile i32, ptr @word ; <~ waits_on_volatile: step-limit never terminates
  br label %loop
}

define void @may_spin() {
  br label %loop
loop:
  br label %loop ; <~ callee_may_spin: step-limit never terminates ; <~ will_not_return: broken-progress `willreturn`
}

define void @unknown.callee_may_spin() mustprogress {
  call void @may_spin()
  ret void
}

define void @bad.will_not_return() {
  call void @may_spin() willreturn ; <- will_not_return
  ret void
}

define void @bad.exits() willreturn { ; <- exits
  call void @exit(i32 0) ; <~ exits: broken-progress the program exits
  ret void
}

define void @make(ptr sret(i32) %result, i8 signext %small) { ; <- sret
  ret void
}

define void @bad.sret() {
  call void @make(ptr @word, i8 signext 1) ; <~ sret: call-abi-mismatch `sret` only in the callee
  ret void
}

define void @bad.extension() {
  call void @make(ptr sret(i32) @word, i8 signext 1)
  call void @make(ptr sret(i32) @word, i8 zeroext 1) ; <~ extension: call-abi-mismatch `signext`
  ret void
}

define void @good.assumed() {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr @word), "align"(ptr @word, i64 4), "dereferenceable"(ptr @word, i64 4), "separate_storage"(ptr @word, ptr @kept) ]
  ret void
}

define void @bad.assumed_alignment() {
  call void @llvm.assume(i1 true) [ "align"(ptr @word, i64 4, i64 1) ] ; <~ assumed_alignment: false-assumption `align`
  ret void
}

define void @set_variable(...) memory(argmem: readwrite) {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start(ptr %list)
  %p = va_arg ptr %list, ptr
  store i32 0, ptr %p ; <~ variable_readonly: broken-effects argument 1 of @set_variable
  ret void
}

define void @good.variable_argument() {
  call void (...) @set_variable(ptr @word)
  ret void
}

define void @bad.variable_readonly() {
  call void (...) @set_variable(ptr readonly @word)
  ret void
}

define i32 @unwrap(ptr byval(i32) %copy) {
  %x = load i32, ptr %copy ; <~ copy_is_argument_memory: broken-effects
  ret i32 %x
}

define void @bad.copy_is_argument_memory() {
  %local = alloca i32
  store i32 1, ptr %local
  tail call noundef i32 @unwrap(ptr byval(i32) %local) memory(argmem: read)
  call noundef i32 @unwrap(ptr byval(i32) %local) memory(none)
  ret void
}

define void @bad.small_result() {
  %small = alloca i16
  call void @make(ptr sret(i32) %small, i8 signext 1) ; <~ small_result: broken-attribute `sret`
  ret void
}

define void @bad.exits_quietly() memory(read) {
  call void @exit(i32 0) ; <~ exits_quietly: broken-effects ends the program
  ret void
}

define void @bad.on_an_intrinsic() {
  call void @llvm.memset(ptr @word, i8 0, i64 4, i1 false) memory(read) ; <~ on_an_intrinsic: broken-effects
  ret void
}

attributes #0 = { memory(argmem: readwrite) } ; <- argmem_only

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
