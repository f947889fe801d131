; The offset happens to be the address that the interpreter gives the local, in
; one version only. That is no fault of the pass.
; RUN: %exits 3 irwhy %s -passes=memcpyopt | grep '@f is nondeterministic'

define i1 @f(ptr %v1) {
entry:
  %v = alloca <4 x i8>, align 4
  store [8 x <4 x i8>] zeroinitializer, ptr %v1, align 4
  %v8 = getelementptr i8, ptr %v, i64 -52776558133300
  %v9 = icmp ugt ptr %v8, null
  ret i1 %v9
}
