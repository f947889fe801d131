; RUN: %markers %s

@first = global [4 x i32] zeroinitializer, align 8 ; <- past_the_end
@second = global i32 0
@fixed = constant i32 1 ; <- constant
@holder = global ptr null
@elsewhere = external global i32
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)

define void @good.last_element() {
  %p = getelementptr inbounds i32, ptr @first, i64 3
  store i32 1, ptr %p
  ret void
}

define void @bad.past_the_end() {
  %p = getelementptr inbounds i32, ptr @first, i64 9 ; <- past_the_end
  store i32 1, ptr %p ; <~ past_the_end: out-of-bounds writes 4 bytes at offset 36 of @first
  ret void
}

; The address is right, but the pointer is another object's, also in memory.
define void @bad.into_a_neighbour() {
  %a = ptrtoint ptr @first to i64
  %b = ptrtoint ptr @second to i64
  %distance = sub i64 %b, %a
  %p = getelementptr i8, ptr @first, i64 %distance
  %copy = alloca ptr
  store ptr %p, ptr @holder
  call void @llvm.memcpy(ptr %copy, ptr @holder, i64 8, i1 false)
  %q = load ptr, ptr %copy
  %x = load i32, ptr %q ; <~ into_a_neighbour: out-of-bounds of @first
  ret void
}

define void @good.through_an_integer() {
  %a = ptrtoint ptr @second to i64
  %tagged = or i64 %a, 1
  %plain = and i64 %tagged, -2
  %p = inttoptr i64 %plain to ptr
  store i32 1, ptr %p
  ret void
}

define void @bad.truncated_pointer() {
  %a = ptrtoint ptr @second to i32
  %p = inttoptr i32 %a to ptr
  store i32 1, ptr %p ; <~ truncated_pointer: invalid-pointer
  ret void
}

define void @unknown.host_address() {
  store i32 1, ptr inttoptr (i64 140737488355328 to ptr) ; <~ host_address: unsupported
  ret void
}

define void @unknown.external() {
  %x = load i32, ptr @elsewhere ; <~ external: unsupported @elsewhere
  ret void
}

define void @bad.null() {
  %p = getelementptr inbounds i8, ptr null, i64 8
  %x = load i8, ptr %p ; <~ null: null-dereference offset 8
  ret void
}

define void @bad.misaligned() {
  %slot = alloca [8 x i8], align 4 ; <- misaligned
  store i64 0, ptr %slot, align 8 ; <~ misaligned: misaligned-access only aligned to 4
  ret void
}

define void @bad.constant() {
  store i32 1, ptr @fixed ; <~ constant: write-to-constant
  ret void
}

define void @bad.overlap() {
  %p = getelementptr i8, ptr @first, i64 4
  call void @llvm.memcpy(ptr %p, ptr @first, i64 5, i1 false) ; <~ overlap: overlapping-copy
  ret void
}

define void @good.copies() {
  %p = getelementptr i8, ptr @first, i64 4
  call void @llvm.memcpy(ptr %p, ptr @first, i64 4, i1 false)
  call void @llvm.memcpy(ptr %p, ptr %p, i64 8, i1 false)
  call void @llvm.memmove(ptr %p, ptr @first, i64 12, i1 false)
  call void @llvm.memcpy(ptr null, ptr null, i64 0, i1 false)
  call void @free(ptr null)
  ret void
}

; The second block takes the first one's place in the table of objects.
define void @bad.freed() {
  %p = call ptr @malloc(i64 4) ; <- freed
  call void @free(ptr %p) ; <- freed
  %q = call ptr @malloc(i64 4)
  store i32 1, ptr %p ; <~ freed: use-after-free
  ret void
}

define void @bad.moved() {
  %p = call ptr @malloc(i64 4)
  %q = call ptr @realloc(ptr %p, i64 4) ; <- moved
  %x = load i8, ptr %p ; <~ moved: use-after-free
  ret void
}

define void @bad.twice() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p) ; <- twice
  call void @free(ptr %p) ; <~ twice: double-free
  ret void
}

define void @bad.middle() {
  %p = call ptr @malloc(i64 4)
  %q = getelementptr i8, ptr %p, i64 1
  call void @free(ptr %q) ; <~ middle: invalid-free offset 1
  ret void
}

define void @bad.stack_freed() {
  %p = alloca i8
  call void @free(ptr %p) ; <~ stack_freed: invalid-free %p
  ret void
}

define void @good.sparse() {
  %p = call ptr @malloc(i64 68719476736)
  %far = getelementptr inbounds i8, ptr %p, i64 17000000000
  store ptr @second, ptr %far
  %q = load ptr, ptr %far
  store i32 1, ptr %q
  ret void
}

define ptr @dangle() {
  %local = alloca i32 ; <- returned
  store i32 1, ptr %local
  ret ptr %local ; <- returned
}

define void @bad.returned() {
  %p = call ptr @dangle()
  %again = call ptr @dangle()
  %x = load i32, ptr %p ; <~ returned: use-after-return %local
  %q = udiv i32 1, %x
  ret void
}

; The LangRef makes this load poison, and not undefined behaviour.
define void @good.dead_load_unused() {
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  call void @llvm.lifetime.end(ptr %slot)
  %x = load i32, ptr %slot
  ret void
}

define void @bad.dead_store() {
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  call void @llvm.lifetime.end(ptr %slot) ; <- dead_store
  store i32 1, ptr %slot ; <~ dead_store: use-outside-lifetime
  ret void
}

define void @bad.early_store() {
  %slot = alloca i32
  store i32 1, ptr %slot ; <~ early_store: use-outside-lifetime
  call void @llvm.lifetime.start(ptr %slot)
  ret void
}

define void @bad.restored() {
  %mark = call ptr @llvm.stacksave()
  %slot = alloca i8, i32 5
  call void @llvm.stackrestore(ptr %mark)
  store i8 1, ptr %slot ; <~ restored: use-after-return
  ret void
}
