; RUN: llc -mtriple=x86_64-linux-gnu -O0 -verify-machineinstrs -o=/dev/null %s
; pass-invalid-ir: x86-isel (1st run on @dispatch) leaves invalid IR: MBB has duplicate entries in its successor list

define void @dispatch(i8 %key) {
entry:
  switch i8 %key, label %done [
    i8 1, label %done
    i8 3, label %done
  ]
done:
  ret void
}
