; RUN: %markers %s

target triple = "x86_64-pc-linux-gnu"

@_ZTIi = external constant ptr
@word = global i32 1
@buffer = global [200 x i8] zeroinitializer, align 16
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)
declare i32 @other_personality(...)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)

define void @fail(ptr %p) {
  store i32 2, ptr %p
  %thrown = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %thrown, ptr @_ZTIi, ptr null) ; <~ nounwind: broken-attribute leaves @quiet ; <- dead_on_unwind ; <~ personality: unsupported @other_personality
  unreachable
}

define void @quiet() nounwind { ; <- nounwind
  call void @fail(ptr @word)
  ret void
}

define void @good.caught() personality ptr @__gxx_personality_v0 {
  invoke void @fail(ptr noalias @word) to label %never unwind label %pad
never:
  unreachable
pad:
  landingpad { ptr, i32 } catch ptr null
  load i32, ptr @word, !noundef !{}
  ret void
}

define void @bad.nounwind() personality ptr @__gxx_personality_v0 {
  invoke void @quiet() to label %never unwind label %pad
never:
  unreachable
pad:
  landingpad { ptr, i32 } catch ptr @_ZTIi
  ret void
}

define void @bad.dead_on_unwind() personality ptr @__gxx_personality_v0 {
  invoke void @fail(ptr dead_on_unwind @word) to label %never unwind label %pad ; <- dead_on_unwind
never:
  unreachable
pad:
  landingpad { ptr, i32 } catch ptr null
  load i32, ptr @word, !noundef !{} ; <~ dead_on_unwind: broken-attribute `dead_on_unwind`
  ret void
}

define void @unknown.personality() personality ptr @other_personality {
  invoke void @fail(ptr @word) to label %never unwind label %pad
never:
  unreachable
pad:
  landingpad { ptr, i32 } catch ptr null
  ret void
}

define void @bad.clobbered() {
  %x = alloca i32 ; <- clobbered
  store i32 1, ptr %x
  %again = call i32 @_setjmp(ptr @buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %jump, label %landed
jump:
  store i32 2, ptr %x
  call void @longjmp(ptr @buffer, i32 1) ; <~ clobbered: clobbered-by-longjmp
  unreachable
landed:
  load i32, ptr %x, !noundef !{}
  ret void
}

define void @set_and_return() {
  call i32 @_setjmp(ptr @buffer)
  ret void
}

define void @bad.jump_into_dead_frame() {
  call void @set_and_return()
  call void @longjmp(ptr @buffer, i32 1) ; <~ jump_into_dead_frame: invalid-target
  unreachable
}
