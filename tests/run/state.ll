; RUN: %markers %s
; What a call may do to errno and the rest of libc's state, and how it may end.

@huge = constant [22 x i8] c"999999999999999999999\00"
@small = constant [2 x i8] c"9\00"
@jump = global [200 x i8] zeroinitializer, align 16
@stdin = external global ptr

declare i64 @strtol(ptr, ptr, i32)
declare ptr @strtok(ptr, ptr)
declare i32 @feof(ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)
declare void @exit(i32)
declare void @abort()
declare ptr @signal(i32, ptr)
declare i32 @feenableexcept(i32)

define i64 @parse(ptr %text) memory(read) {
  %number = call i64 @strtol(ptr %text, ptr null, i32 10) ; <~ errno: broken-effects writes errno
  ret i64 %number
}

define void @bad.errno() {
  call i64 @parse(ptr @huge)
  ret void
}

define i64 @parse_with_errno(ptr %text) memory(read, errnomem: write) {
  %number = call i64 @strtol(ptr %text, ptr null, i32 10)
  ret i64 %number
}

define void @good.errno() {
  call i64 @parse(ptr @small)
  call i64 @parse_with_errno(ptr @huge)
  ret void
}

define void @first_token() memory(read) {
  call ptr @strtok(ptr @small, ptr @small) ; <~ strtok: broken-effects changes libc's state
  ret void
}

define void @bad.strtok() {
  call void @first_token()
  ret void
}

define i32 @at_end(ptr %file) {
  %end = call i32 @feof(ptr %file) ; <~ reads_file: broken-effects does not allow it to read
  ret i32 %end
}

define void @bad.reads_file() {
  %file = load ptr, ptr @stdin
  call noundef i32 @at_end(ptr %file) memory(none)
  ret void
}

define void @good.reads_file() {
  %file = load ptr, ptr @stdin
  call noundef i32 @at_end(ptr %file) memory(read)
  ret void
}

define void @leave() {
  call void @longjmp(ptr @jump, i32 1) ; <~ jumps_out: broken-progress longjmp jumps out
  unreachable
}

define void @bad.jumps_out() {
  %again = call i32 @_setjmp(ptr @jump)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %done
try:
  call void @leave() willreturn ; <- jumps_out
  br label %done
done:
  ret void
}

define void @good.jumps_within() willreturn {
  %again = call i32 @_setjmp(ptr @jump)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %done
try:
  call void @leave()
  br label %done
done:
  ret void
}

define void @bad.exits() {
  call void @exit(i32 0) willreturn ; <~ exits: broken-progress the program exits
  ret void
}

define void @on_abort(i32 %signal) {
  call void @exit(i32 0)
  unreachable
}

define void @good.caught_abort() {
  call ptr @signal(i32 6, ptr @on_abort)
  call void @abort()
  unreachable
}

define void @unknown.caught_trap() {
  call ptr @signal(i32 4, ptr @on_abort)
  call void @llvm.trap() ; <~ caught_trap: unsupported a signal handler
  unreachable
}

define void @unknown.traps() {
  call i32 @feenableexcept(i32 4) ; <~ traps: unsupported feenableexcept
  ret void
}
