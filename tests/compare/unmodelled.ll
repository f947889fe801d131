; RUN: %pairs %s
; What only other threads or a runtime could tell apart is never `ok`, nor wrong.
declare i32 @vote(i32) convergent memory(none) nounwind willreturn
declare void @barrier() convergent
declare void @poll()

; == inconclusive: weakens, moves or drops this acquire load
define i8 @src(ptr %p) {
  %r = load atomic i8, ptr %p acquire, align 1
  ret i8 %r
}
define i8 @tgt(ptr %p) {
  %r = load atomic i8, ptr %p monotonic, align 1
  ret i8 %r
}

; == ok: ran on one thread
define i8 @src(ptr %p) {
  %r = load atomic i8, ptr %p acquire, align 1
  ret i8 %r
}
define i8 @tgt(ptr %p) {
  %r = load atomic i8, ptr %p seq_cst, align 1
  ret i8 %r
}

; == inconclusive: this release fence
define void @src() {
  fence release
  ret void
}
define void @tgt() {
  fence syncscope("singlethread") release
  ret void
}

; == ok
; No other thread can reach the local, and one fence does for two.
define i8 @src() {
  %local = alloca i8
  store atomic i8 1, ptr %local seq_cst, align 1
  fence acquire
  fence seq_cst
  %r = load atomic i8, ptr %local seq_cst, align 1
  ret i8 %r
}
define i8 @tgt() {
  fence seq_cst
  ret i8 1
}

; == inconclusive: convergent call to @vote under other conditions
define i32 @src(i1 noundef %wanted) convergent {
  %votes = call i32 @vote(i32 1)
  %r = select i1 %wanted, i32 %votes, i32 -1
  ret i32 %r
}
define i32 @tgt(i1 noundef %wanted) convergent {
  br i1 %wanted, label %ask, label %skip
ask:
  %votes = call i32 @vote(i32 1)
  ret i32 %votes
skip:
  ret i32 -1
}

; == inconclusive: convergent call to @barrier under other conditions
define i1 @src(i1 noundef %side) convergent {
  call void @barrier()
  ret i1 %side
}
define i1 @tgt(i1 noundef %side) convergent {
  br i1 %side, label %left, label %right
left:
  call void @barrier()
  ret i1 true
right:
  call void @barrier()
  ret i1 false
}

; == ok
; A call whose result is not used may go.
define i32 @src(i32 noundef %x) convergent {
  %unused = call i32 @vote(i32 0)
  call void @barrier()
  ret i32 %x
}
define i32 @tgt(i32 noundef %x) convergent {
  call void @barrier()
  ret i32 %x
}

; == inconclusive: removes `convergent` from @tgt
define void @src() convergent {
  call void @barrier()
  ret void
}
define void @tgt() {
  call void @barrier()
  ret void
}

; == inconclusive: the meaning of an operand bundle is not modelled
define void @src() {
  call void @barrier() [ "then"(ptr @poll) ]
  ret void
}
define void @tgt() {
  call void @barrier()
  call void @poll()
  ret void
}

; == inconclusive: different operand bundles on its call to @poll
define void @src(i32 noundef %x) {
  call void @poll() [ "deopt"(i32 %x) ]
  ret void
}
define void @tgt(i32 noundef %x) {
  call void @poll() [ "deopt"(i32 0) ]
  ret void
}

; == inconclusive: this run did not check `"deopt"`
; The call may never have come back, for all that irwhy knows of its bundle.
define i32 @src(i32 noundef %x) {
  call void @poll() [ "deopt"(i32 %x) ]
  ret i32 %x
}
define i32 @tgt(i32 noundef %x) {
  call void @poll() [ "deopt"(i32 %x) ]
  ret i32 0
}
