; A file with no main is compared function by function.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: irwhy %s -O2 --solver-effort=0 | FileCheck %s --check-prefix=OK
; OK:      verdict: ok, as far as it was tested.
; OK-NEXT: 4 of 4 changed functions do the same, on {{[0-9,]+}} generated inputs.

; RUN: %exits 1 irwhy %s %planted -passes=sroa,planted-wrong-fold,gvn --emit-test=test.ll \
; RUN:   | FileCheck %s --check-prefix=FOLD
; FOLD:      error[miscompile]: after planted-wrong-fold (1st run on @mix), @guarded passes {{.*}} as argument 1 of @emit
; FOLD:      on this input to @guarded:
; FOLD:      [%p+8] = i64 77000000077
; FOLD:      -  %mixed = xor i32 %x, %y
; FOLD:      verdict: the fault is in planted-wrong-fold
; RUN: %exits 1 lli test.ll | FileCheck %s --check-prefix=TEST
; TEST: before: 0
; TEST: after:  1

; An internal function is asked for through its callers.
; RUN: %exits 1 irwhy %s %planted -O2 -passes-ep-pipeline-start='function(planted-wrong-fold)' \
; RUN:   --function mix --format=json | FileCheck %s --check-prefix=JSON
; JSON:      "pass": "planted-wrong-fold",
; JSON:      "witness": {
; JSON-NEXT:   "function": "guarded",

; RUN: irwhy %s %planted -passes=planted-wrong-fold --function count | FileCheck %s --check-prefix=SAME
; SAME: ok, because no function has changed.

; RUN: %exits 1 irwhy %s %planted -passes=planted-dropped-store | FileCheck %s --check-prefix=STORE
; STORE: @count leaves 0 at @total in place of 1

; RUN: %exits 2 irwhy %s --function absent 2>&1 | FileCheck %s --check-prefix=ABSENT
; ABSENT: error[bad-usage]{{.*}}absent

@total = global i32 0

declare void @emit(i32)

define internal i32 @mix(i32 %x, i32 %y) {
  %mixed = xor i32 %x, %y
  ret i32 %mixed
}

define void @guarded(ptr %p, i32 noundef %x, i32 noundef %y) {
entry:
  %field = getelementptr i8, ptr %p, i64 8
  %key = load i64, ptr %field
  %open = icmp eq i64 %key, 77000000077
  br i1 %open, label %inside, label %done
inside:
  %r = call i32 @mix(i32 %x, i32 %y)
  call void @emit(i32 %r)
  br label %done
done:
  ret void
}

define void @count() {
  %old = load i32, ptr @total
  %new = add i32 %old, 1
  store i32 %new, ptr @total
  ret void
}

; What it returns when %set is false is undef, which is allowed.
define i32 @unset(i1 %set) {
entry:
  %slot = alloca i32
  br i1 %set, label %store, label %done
store:
  store i32 5, ptr %slot
  br label %done
done:
  %r = load i32, ptr %slot
  ret i32 %r
}
