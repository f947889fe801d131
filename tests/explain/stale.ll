; A pass that is right by itself is not blamed for an analysis that another left stale.
; RUN: rm -rf %t && mkdir %t && cd %t
; DEFINE: %{blame} = %exits 1 irwhy %s %planted

; RUN: %{blame} -passes=instsimplify,early-cse,planted-split-keeps-cfg,dce,instcombine | FileCheck %s
; CHECK:      error[miscompile]: after instcombine (1st run on @publish)
; CHECK:      what planted-split-keeps-cfg changed:
; CHECK:      verdict: the fault is in planted-split-keeps-cfg, not in this file.
; CHECK-NEXT: it changes @publish, and says that it preserved DominatorTreeAnalysis.
; CHECK-NEXT: instcombine then uses the stale result
; CHECK:      the IR just before instcombine is in
; CHECK:      running instcombine alone on the saved file does not reproduce it

; It may also say that it changed nothing, and the later pass may crash.
; RUN: %{blame} -passes='planted-split,require<loops>,planted-split-keeps-all,planted-tree-user' --format=json \
; RUN:   | FileCheck %s --check-prefix=CRASH
; CRASH:      "verdict": "crash",
; CRASH:      "culprit": {
; CRASH-NEXT:   "pass": "planted-split-keeps-all",
; CRASH:      "stale": {
; CRASH-NEXT:   "analyses": [
; CRASH-NEXT:     "DominatorTreeAnalysis"
; CRASH-NEXT:   ],
; CRASH-NEXT:   "used_by": {
; CRASH-NEXT:     "pass": "planted-tree-user",

; A cache of queries may be right although a fresh one cures the fault.
; RUN: %{blame} -passes=planted-query,planted-query-user | FileCheck %s --check-prefix=EITHER
; EITHER: verdict: the fault is in planted-query or in planted-query-user, not in this file.

; The reduced pipeline keeps all that the fault needs.
; RUN: irwhy reduce %s %planted -passes=early-cse,dce,planted-split-keeps-cfg,planted-tree-user -o small.ll \
; RUN:   | FileCheck %s --check-prefix=REDUCED
; REDUCED: the fault is in planted-split-keeps-cfg

; RUN: irwhy %s %planted -passes=early-cse,planted-split,instcombine,planted-tree-user | FileCheck %s --check-prefix=HONEST
; HONEST: verdict: ok

define void @publish(ptr %data, ptr %flag, i32 %value) {
entry:
  %same = add i32 %value, 0
  store i32 %same, ptr %data
  store i8 1, ptr %flag
  ret void
}
