; RUN: opt -passes=attributor -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after attributor (1st run), @main has undefined behaviour

declare noalias ptr @malloc(i64)

define internal i32 @peek(ptr %p) {
  %value = load i32, ptr %p
  ret i32 %value
}

define void @poke(ptr %p, i32 %x) noinline {
  store i32 %x, ptr %p
  ret void
}

define i32 @main() {
  %cell = call ptr @malloc(i64 4)
  call void @poke(ptr %cell, i32 2)
  %before = call i32 @peek(ptr %cell)
  call void @poke(ptr %cell, i32 7)
  %after = call i32 @peek(ptr %cell)
  %growth = sub i32 %after, %before
  %wrong = sub i32 %growth, 5
  ret i32 %wrong
}

; The test fails for as long as this is the output:
; WRONG: define internal i32 @peek(ptr noalias nofree noundef nonnull readonly align 4 captures(none) dereferenceable(4) %p) #0 {
; WRONG-NEXT: %value = load i32, ptr %p, align 4, !invariant.load !0
; WRONG-NEXT: ret i32 %value
; WRONG-NEXT: }
; WRONG: define void @poke(ptr nofree noundef nonnull writeonly align 4 captures(none) dereferenceable(4) %p, i32 %x) #1 {
; WRONG-NEXT: store i32 %x, ptr %p, align 4
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG: define i32 @main() {
; WRONG-NEXT: %cell = call noalias ptr @malloc(i64 noundef 4)
; WRONG-NEXT: call void @poke(ptr noalias nofree noundef writeonly align 4 captures(none) %cell, i32 noundef 2) #2
; WRONG-NEXT: %before = call i32 @peek(ptr noalias nofree noundef readonly align 4 captures(none) %cell) #3
; WRONG-NEXT: call void @poke(ptr noalias nofree noundef writeonly align 4 captures(none) %cell, i32 noundef 7) #2
; WRONG-NEXT: %after = call i32 @peek(ptr noalias nofree noundef readonly align 4 captures(none) %cell) #3
; WRONG-NEXT: %growth = sub i32 %after, %before
; WRONG-NEXT: %wrong = sub i32 %growth, 5
; WRONG-NEXT: ret i32 %wrong
; WRONG-NEXT: }
; WRONG: attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) }
; WRONG-NEXT: attributes #1 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) }
; WRONG-NEXT: attributes #2 = { nounwind memory(write) }
; WRONG-NEXT: attributes #3 = { nounwind memory(read) }
; WRONG: !0 = !{}
