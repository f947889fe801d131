; RUN: opt -passes=attributor -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after attributor (1st run), @main has undefined behaviour
; on this input to @main:
;   all memory is 0

target triple = "x86_64-unknown-linux-gnu"

@count = global i32 0

define internal void @note(ptr dereferenceable(4) %unused, ...) noinline {
  store volatile i32 1, ptr @count
  ret void
}

define i32 @main() {
  call void (ptr, ...) @note(ptr dereferenceable(4) @count, i32 1)
  ret i32 0
}

; The test fails for as long as this is the output:
; WRONG: @count = global i32 0
; WRONG: define internal void @note(ptr noalias nofree nonnull readnone align 4 captures(none) dereferenceable(4) %unused, ...) #0 {
; WRONG-NEXT: store volatile i32 1, ptr @count, align 4
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG: define noundef i32 @main() #1 {
; WRONG-NEXT: call void (ptr, ...) @note(ptr noalias nofree nonnull readnone align 4 captures(none) dereferenceable(4) undef, i32 noundef 1) #2
; WRONG-NEXT: ret i32 0
; WRONG-NEXT: }
; WRONG: attributes #0 = { mustprogress nofree noinline norecurse nounwind willreturn }
; WRONG-NEXT: attributes #1 = { mustprogress nofree norecurse nounwind willreturn }
; WRONG-NEXT: attributes #2 = { nofree nounwind willreturn }
