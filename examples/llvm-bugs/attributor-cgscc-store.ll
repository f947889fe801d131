; RUN: opt -passes=attributor-cgscc -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after attributor-cgscc (1st run on @set), @main returns 1 in place of 0

define internal ptr @field(ptr %object) {
  %slot = alloca ptr
  store ptr %object, ptr %slot
  %same = load ptr, ptr %slot
  ret ptr %same
}

define internal ptr @outer(ptr %object) {
  %field = call ptr @field(ptr %object)
  ret ptr %field
}

define internal void @set(ptr %object, i32 %x) {
  %field = call ptr @outer(ptr %object)
  store i32 %x, ptr %field
  ret void
}

define i32 @main() {
  %object = alloca i32
  store i32 1, ptr %object
  call void @set(ptr %object, i32 0)
  %wrong = load i32, ptr %object
  ret i32 %wrong
}

; The test fails for as long as this is the output:
; WRONG: define internal ptr @field(ptr noalias nofree readnone returned %object) #0 {
; WRONG-NEXT: %slot = alloca ptr, align 8
; WRONG-NEXT: store ptr %object, ptr %slot, align 8
; WRONG-NEXT: ret ptr %object
; WRONG-NEXT: }
; WRONG: define internal noalias ptr @outer(ptr noalias nofree readnone %object) #1 {
; WRONG-NEXT: %field = call noalias ptr @field(ptr noalias nofree readnone %object) #4
; WRONG-NEXT: ret ptr %field
; WRONG-NEXT: }
; WRONG: define internal void @set(ptr nofree noundef nonnull writeonly align 4 dereferenceable(4) %object) #2 {
; WRONG-NEXT: %field = call noalias align 4 ptr @outer(ptr noalias nofree noundef nonnull readnone align 4 dereferenceable(4) %object) #4
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG: define i32 @main() #3 {
; WRONG-NEXT: %object = alloca i32, align 4
; WRONG-NEXT: store i32 1, ptr %object, align 4
; WRONG-NEXT: call void @set(ptr nofree noundef nonnull writeonly align 4 dereferenceable(4) %object) #5
; WRONG-NEXT: %wrong = load i32, ptr %object, align 4
; WRONG-NEXT: ret i32 %wrong
; WRONG-NEXT: }
; WRONG: attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #1 = { mustprogress nofree nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #2 = { mustprogress nofree nosync nounwind willreturn memory(write) }
; WRONG-NEXT: attributes #3 = { mustprogress nofree nosync nounwind willreturn }
; WRONG-NEXT: attributes #4 = { nofree nosync willreturn }
; WRONG-NEXT: attributes #5 = { nofree nounwind willreturn memory(write) }
