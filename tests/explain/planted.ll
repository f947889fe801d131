; RUN: rm -rf %t && mkdir %t && cd %t
; DEFINE: %{blame} = %exits 1 irwhy %s %planted
; RUN: irwhy %s %planted -O2 | FileCheck %s --check-prefix=OK
; OK: verdict: ok

; RUN: %{blame} -passes=sroa,planted-wrong-fold,gvn | FileCheck %s --check-prefix=FOLD
; FOLD:      error[miscompile]: after planted-wrong-fold (1st run on @mix), the program prints "7\n" in place of "4\n" (line 1 of stdout)
; FOLD:      @@ in @mix
; FOLD:      -  %mixed = xor i32 %half, %y
; FOLD:      +  %new0 = or i32 %half, %y
; FOLD:      verdict: the fault is in planted-wrong-fold
; FOLD:      the IR just before that pass is in irwhy-out/planted.before-planted-wrong-fold.ll
; FOLD:      opt -load-pass-plugin={{.*}} -passes=planted-wrong-fold -S irwhy-out/planted.before-planted-wrong-fold.ll

; The printed command works in a shell.
; RUN: %{blame} -passes='function(planted-wrong-fold)' | grep '^  opt ' | sh | irwhy run - | FileCheck %s --check-prefix=WRONG
; WRONG: 7

; RUN: %{blame} -passes=planted-wrong-flag | FileCheck %s --check-prefix=FLAG
; FLAG: after planted-wrong-flag (1st run on @mix), the program has undefined behaviour
; FLAG: note: `exact` asserts
; FLAG: +  %half = lshr exact i32 %x, 1

; RUN: %{blame} -passes=dce,planted-required-fold,dce | FileCheck %s --check-prefix=REQUIRED
; REQUIRED: the fault is in planted-required-fold

; RUN: %{blame} -passes=planted-stuck-counter | FileCheck %s --check-prefix=STUCK
; STUCK: after planted-stuck-counter (1st run on @main), the program never ends

; RUN: %{blame} -passes='planted-stale-fold,require<domtree>,planted-stale-fold,dce' \
; RUN:   | FileCheck %s --check-prefix=STALE
; STALE: after planted-stale-fold (2nd run on @mix)
; STALE: running planted-stale-fold alone on the saved file does not reproduce it
; STALE: -opt-bisect-limit=2 {{.*}}planted.ll

; The limit is the number that opt itself gives to that execution.
; RUN: %{blame} -O2 -plant=stale-fold | grep -o 'limit=[0-9]*' > limit
; RUN: opt %s %planted -O2 -plant=stale-fold -opt-bisect-limit=-1 -disable-output 2> numbers
; RUN: sed -n 's/.*(\([0-9]*\)) .*StaleFold on mix/limit=\1/p' numbers | diff limit -

; RUN: %{blame} -passes=sroa,planted-nesting | FileCheck %s --check-prefix=ALONE -DPASS=planted-nesting
; RUN: %{blame} -passes=planted-good-twin,planted-evil-twin | FileCheck %s --check-prefix=ALONE -DPASS=planted-evil-twin
; RUN: %{blame} -passes=dce,planted-own-text | FileCheck %s --check-prefix=ALONE -DPASS=planted-own-text
; ALONE: after [[PASS]] (1st run on @mix)
; ALONE: -passes=[[PASS]] -S

; RUN: %exits 2 irwhy %s %planted -passes=planted-abort-in-parser | FileCheck %s --check-prefix=PARSER
; PARSER: a plugin ended with signal 6 {{.*}} before any pass ran

; RUN: %{blame} -passes=planted-crash | FileCheck %s --check-prefix=CRASH
; CRASH: error[pass-crash]: planted-crash (1st run on @mix) crashes with signal
; CRASH: this command crashes:

; RUN: %{blame} -passes=planted-fatal-error | FileCheck %s --check-prefix=FATAL
; FATAL: stops with a fatal error: cannot handle xor
; FATAL: this command crashes:

; RUN: %{blame} -passes=planted-endless-loop --max-pass-time=1 --format=json | FileCheck %s --check-prefix=HANG
; HANG: "verdict": "hang",
; HANG: still running after 1 s of CPU time
; HANG: "command": "opt

; RUN: %if !sanitized %{ %{blame} -passes=planted-memory-hog --max-pass-memory=300M --max-pass-time=60 | FileCheck %s --check-prefix=HOG %}
; HOG: error[pass-out-of-memory]: planted-memory-hog (1st run on @mix)
; HOG: this command runs out of memory

; A later pass that repairs the damage does not hide it.
; RUN: %{blame} -passes=planted-broken-ssa,instcombine | FileCheck %s --check-prefix=SSA -DPASS=planted-broken-ssa
; Nor does a pass get away with saying that it changed nothing.
; RUN: %{blame} -passes=dce,planted-secret-ssa,dce,planted-crash | FileCheck %s --check-prefix=SSA -DPASS=planted-secret-ssa
; SSA: error[pass-invalid-ir]: [[PASS]] (1st run on @mix) leaves invalid IR: a value is used where
; SSA: this command fails the verifier:

; These need no entry point.
; RUN: llvm-extract -func=mix %s -o mix.bc
; RUN: %exits 1 irwhy mix.bc %planted -passes=planted-crash | FileCheck %s --check-prefix=CRASH
; RUN: irwhy mix.bc -O2 | FileCheck %s --check-prefix=NO-ENTRY
; NO-ENTRY: @mix keeps its meaning on every input

; Nothing that is there is overwritten, and a place that cannot be written is named.
; RUN: echo mine > irwhy-out/planted.before-planted-crash.ll
; RUN: %{blame} -passes=planted-crash | FileCheck %s --check-prefix=SECOND
; RUN: grep -x mine irwhy-out/planted.before-planted-crash.ll
; SECOND: planted.before-planted-crash.2.ll
; RUN: %{blame} -passes=planted-crash --save-dir=mix.bc/below | FileCheck %s --check-prefix=UNSAVED
; UNSAVED: the IR could not be saved

@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @mix(i32 %x, i32 %y) {
  %half = lshr i32 %x, 1
  %mixed = xor i32 %half, %y
  ret i32 %mixed
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 7
  br i1 %more, label %loop, label %done
done:
  %r = call i32 @mix(i32 %next, i32 7)
  call i32 (ptr, ...) @printf(ptr @format, i32 %r)
  ret i32 0
}
