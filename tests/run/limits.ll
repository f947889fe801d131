; RUN: %exits 3 irwhy run %s --entry count --max-steps=10K | FileCheck %s --check-prefix=STEPS
; RUN: irwhy run %s --entry count --max-steps=100M
; STEPS: warning[step-limit]: the program is still running after 10,000 steps
; STEPS: help: raise the limit with `--max-steps`
define void @count() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 5000000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; RUN: %exits 3 irwhy run %s --entry spin --max-steps=10K | FileCheck %s --check-prefix=SPIN
; SPIN: the program never terminates
define void @spin() {
  br label %loop
loop:
  br label %loop
}

; RUN: %exits 3 irwhy run %s --entry recurse | FileCheck %s --check-prefix=DEPTH
; DEPTH: warning[stack-limit]: the program nests more than 250,000 calls
; DEPTH: note: and 249,998 more calls
define void @recurse() {
  call void @recurse()
  ret void
}

; RUN: %exits 3 irwhy run %s --entry hoard --max-memory=1M | FileCheck %s --check-prefix=MEMORY
; MEMORY: warning[memory-limit]: the program needs more than 1,048,576 bytes
declare ptr @malloc(i64)
define void @hoard() {
  br label %loop
loop:
  call ptr @malloc(i64 100)
  br label %loop
}

; RUN: %exits 3 irwhy run %s --entry chatter --max-output=5 | FileCheck %s --check-prefix=OUTPUT
; OUTPUT: {{^}}AAAAAwarning[output-limit]
declare i32 @putchar(i32)
define void @chatter() {
  br label %loop
loop:
  call i32 @putchar(i32 65)
  br label %loop
}
