; RUN: rm -rf %t && mkdir %t && cd %t
; DEFINE: %{hidden} = irwhy %s %planted -passes=planted-wrong-fold,instsimplify

; No caller gives @mix a value that shows the fault.
; RUN: %{hidden} | FileCheck %s --check-prefix=ENDS
; ENDS: verdict: ok

; RUN: %exits 1 %{hidden} --each | FileCheck %s --check-prefix=EACH
; EACH: error[miscompile]: after planted-wrong-fold (1st run on @mix), @mix returns 1 in place of 0
; EACH: the fault is in planted-wrong-fold
; EACH: later passes hide the difference
; EACH: -passes=planted-wrong-fold -S

; The answer does not depend on the number of cores.
; RUN: irwhy %s -O2 --each --format=json > all.json
; RUN: taskset --cpu-list %first-core irwhy %s -O2 --each --format=json | diff all.json -
; RUN: FileCheck %s --check-prefix=CLEAN < all.json
; CLEAN:     "verdict": "ok"
; CLEAN:     "executions": [
; CLEAN:     "pass": "inline",
; CLEAN-NOT: "inconclusive"

; RUN: irwhy %s -passes=instsimplify,dce,instsimplify --each | FileCheck %s --check-prefix=SKIPS
; SKIPS: of 1 pass execution that changed a function, 1 showed no fault, and 1 of those are proved.

; RUN: %if opt-14 %{ irwhy %s --opt opt-14 -passes=instsimplify,dce --each | FileCheck %s --check-prefix=SKIPS %}

; RUN: %exits 2 irwhy %s --each=yes 2>&1 | FileCheck %s --check-prefix=VALUE
; VALUE: `--each` takes no value

define internal i32 @mix(i32 %x, i32 %y) {
  %r = xor i32 %x, %y
  ret i32 %r
}

define i32 @f(i32 %x) {
  %same = add i32 %x, 0
  %r = call i32 @mix(i32 %same, i32 0)
  ret i32 %r
}
