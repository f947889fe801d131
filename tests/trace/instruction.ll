; DEFINE: %{trace} = irwhy trace %s -passes='function(loop-mssa(licm),instcombine)'
; DEFINE: %{is} = FileCheck %s --check-prefix

; RUN: %{trace} --value %%twice | %{is}=MOVED
; MOVED:      licm (1st run on @sum) moved it from %loop to %entry
; MOVED:      instcombine (1st run on @sum) rewrote it:
; MOVED-NEXT: -  %twice = mul i32 %k, 2
; MOVED-NEXT: +  %twice = shl i32 %k, 1

; Its one user goes in the same pass.
; RUN: %{trace} --value none --format=json | %{is}=CONSTANT
; CONSTANT:     "change": "replaced",
; CONSTANT:     "replacement": "0",
; CONSTANT-NOT: "change"

; RUN: %{trace} --value value | %{is}=REPLACED
; REPLACED: replaced it with %twice:
; REPLACED: in the end it is `%twice = shl i32 %k, 1`.

; RUN: %{trace} --value unused | %{is}=DELETED
; RUN: %{trace} --line %(line+39) | %{is}=DELETED
; DELETED: (1st run on @sum) deleted it:

; RUN: %{trace} --line %(line+37) | %{is}=STORE
; STORE: rewrote it:
; STORE: +  store i32 %twice, ptr %at

; RUN: %{trace} --value 3 | %{is}=UNNAMED
; UNNAMED: +  %3 = shl i32 %0, 3

; RUN: %{trace} --function other | %{is}=FUNCTION
; FUNCTION: instcombine (1st run on @other) changed it:
; FUNCTION: +  %next = or disjoint i32 %3, 1
; FUNCTION: 1 of {{[0-9]+}} pass executions changed @other.

; RUN: %{trace} --value next --function sum | %{is}=KEPT
; KEPT: no pass changed it

; RUN: %exits 2 %{trace} --value next 2>&1 | %{is}=AMBIGUOUS
; AMBIGUOUS: 2 instructions match: %next in @sum on line {{[0-9]+}}, %next in @other on line

; RUN: %exits 2 %{trace} --value k 2>&1 | %{is}=ARGUMENT
; ARGUMENT: an argument or a block cannot be traced

; What happened before a crash is still told.
; RUN: %exits 3 irwhy trace %s %planted -passes=instsimplify,planted-crash --value 2 | %{is}=CRASH
; CRASH: instsimplify (1st run on @other) replaced it with %0
; CRASH: the pipeline did not get past planted-crash

define i32 @sum(ptr %p, i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twice = mul i32 %k, 2
  %unused = add i32 %i, 7
  %none = sub i32 %k, %k
  %value = add i32 %twice, %none
  %at = getelementptr i32, ptr %p, i32 %i
  store i32 0, ptr %at
  store i32 %value, ptr %at
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define i32 @other(i32 %0) {
  %2 = add i32 %0, 0
  %3 = mul i32 %2, 8
  %next = xor i32 %3, 1
  ret i32 %next
}

; RUN: irwhy trace %s -passes=inline --value %%negated | %{is}=INLINED
; INLINED: inline (1st run on @outer) deleted @inner

define internal i8 @inner(i8 %x) {
  %negated = sub i8 0, %x
  ret i8 %negated
}

define i8 @outer(i8 %x) {
  %r = call i8 @inner(i8 %x)
  ret i8 %r
}
