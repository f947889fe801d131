; RUN: opt -passes=gvn -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after gvn (1st run on @first_two), @first_two returns poison in place of 0
; on this input to @first_two:
;   %p points to 12 bytes
;   %lanes = <0, 0, poison>
;   all memory is 0

define i64 @first_two(ptr %p, <3 x i32> %lanes) {
  store <3 x i32> %lanes, ptr %p
  %pair = load i64, ptr %p
  ret i64 %pair
}

; The test fails for as long as this is the output:
; WRONG: define i64 @first_two(ptr %p, <3 x i32> %lanes) {
; WRONG-NEXT: store <3 x i32> %lanes, ptr %p, align 16
; WRONG-NEXT: %1 = bitcast <3 x i32> %lanes to i96
; WRONG-NEXT: %2 = trunc i96 %1 to i64
; WRONG-NEXT: ret i64 %2
; WRONG-NEXT: }
