; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck %s --check-prefix=WRONG --match-full-lines
; miscompile: after slp-vectorizer (1st run on @fill), @fill leaves 0 at %p+3 in place of 1
; on this input to @fill:
;   %p points to 4 bytes
;   all memory is 0

target triple = "x86_64-unknown-linux-gnu"

define void @fill(ptr %p) {
  %a = and i16 0, 0
  %a.byte = trunc i16 %a to i8
  store i8 %a.byte, ptr %p, align 1
  %b = and i16 0, 0
  %b.byte = trunc i16 %b to i8
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %b.byte, ptr %second, align 1
  %c.byte = trunc i16 0 to i8
  %third = getelementptr i8, ptr %p, i64 2
  store i8 %c.byte, ptr %third, align 1
  %d = add i16 1, 0
  %d.byte = trunc i16 %d to i8
  %fourth = getelementptr i8, ptr %p, i64 3
  store i8 %d.byte, ptr %fourth, align 1
  ret void
}

; The test fails for as long as this is the output:
; WRONG: define void @fill(ptr %p) {
; WRONG-NEXT: store <4 x i8> zeroinitializer, ptr %p, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
