; A note calls a value what the diff calls it, whatever its number is in this file.
; RUN: rm -rf %t && mkdir %t && cd %t
; DEFINE: %{blame} = %exits 1 irwhy %s %planted

; sroa renumbers the function, so no line of this file has the value of the note.
; RUN: %{blame} --function=renumbered -passes=sroa,planted-wrong-fold | FileCheck %s --check-prefix=FOLD
; FOLD: the runs diverge at `%2 = xor i8 %0, 1`: %2 is 0 before, and %new0 is 1 after
; FOLD: -  %2 = xor i8 %0, 1
; FOLD: +  %new0 = or i8 %0, 1

; With no pass before it, the numbers are this file's, and the note is a label.
; RUN: %{blame} --function=renumbered -passes=planted-wrong-fold | FileCheck %s --check-prefix=LABEL
; LABEL:      %4 = xor i8 %3, 1
; LABEL-NEXT: -- the runs diverge here: %4 is 0 before, and %new0 is 1 after
; LABEL:      +  %new0 = or i8 %3, 1

; The verifier would number the two swapped instructions the other way round.
; RUN: %{blame} -passes=planted-broken-ssa | FileCheck %s --check-prefix=INVALID
; INVALID:      about: `%3 = load i8, ptr %2
; INVALID-NEXT: about: `%4 = xor i8 %3, 1
; INVALID:      +  %3 = load i8, ptr %2
define i8 @renumbered(i8 noundef %0) {
  %2 = alloca i8
  store i8 %0, ptr %2
  %3 = load i8, ptr %2
  %4 = xor i8 %3, 1
  %5 = add i8 %4, 3
  ret i8 %5
}

; Undefined behaviour is quoted from the new side, in a function or a program.
; RUN: %{blame} --function=divide -passes=planted-wrong-fold | FileCheck %s --check-prefix=UB
; RUN: %{blame} --entry=start -passes=planted-wrong-fold | FileCheck %s --check-prefix=UB
; UB: at `%3 = sdiv i8 -128, %new0`
; UB: +  %3 = sdiv i8 -128, %new0
define i8 @divide(i8 noundef %0) {
  %2 = xor i8 %0, 1
  %3 = sdiv i8 -128, %2
  ret i8 0
}

define i8 @start() {
  %1 = call i8 @divide(i8 -1)
  ret i8 %1
}

; The %2 of this file is not the %2 of the diff, and gets no label.
; RUN: %{blame} --function=pass_local -passes=sroa,planted-wrong-fold | FileCheck %s --check-prefix=LOCAL
; LOCAL:     has 1 at offset 0 of %2 in place of 0 when it calls @use
; LOCAL-NOT: diverge here
; LOCAL:     the runs diverge at `%3 = xor i8 %0, 1`: %3 is 0 before, and %new0 is 1 after
; LOCAL:     +  store i8 %new0, ptr %2
declare void @use(ptr)

define void @pass_local(i8 noundef %0) {
  %2 = alloca i8
  %3 = alloca i8
  store i8 %0, ptr %2
  %4 = load i8, ptr %2
  %5 = xor i8 %4, 1
  store i8 %5, ptr %3
  call void @use(ptr %3)
  ret void
}
