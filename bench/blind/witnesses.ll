; @blind_NN shows the fault of the pass blind-NN:
;
;   clang++-22 -std=c++20 -shared -fPIC $(llvm-config-22 --cppflags) -fno-rtti \
;     *.cpp -o blind.so
;   irwhy explain witnesses.ll -load-pass-plugin=./blind.so -passes=blind-07 \
;     --function=blind_07

@g = global i32 0

define i8 @blind_01(i8 %x) {
  %a = add nsw i8 %x, 100
  %b = add nsw i8 %a, 100
  ret i8 %b
}

define i8 @blind_02(i8 %x) {
  %a = mul nsw i8 %x, -128
  ret i8 %a
}

define i32 @blind_03(i32 %x) {
  %a = ashr i32 %x, 16
  %b = ashr i32 %a, 16
  ret i32 %b
}

define i1 @blind_04(i8 %x, i8 %y, i8 %z) {
  %a = add nsw i8 %x, %z
  %b = add i8 %y, %z
  %c = icmp slt i8 %a, %b
  ret i1 %c
}

define i32 @blind_05(i32 %x) {
  %a = xor i32 %x, 255
  %b = and i32 %a, 15
  %c = add i32 %a, %b
  ret i32 %c
}

define i1 @blind_06(i8 %x) {
  %a = sext i8 %x to i32
  %c = icmp slt i32 %a, 200
  ret i1 %c
}

define i1 @blind_07(i8 %x, i8 %n) {
  %bound = add nuw i8 %n, 1
  %a = icmp sgt i8 %x, 0
  %b = icmp slt i8 %x, %bound
  %c = select i1 %a, i1 %b, i1 false
  ret i1 %c
}

define i32 @blind_08(i32 %x, i32 %y) {
  %a = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 32)
  ret i32 %a
}

define float @blind_09(float %x) {
  %a = fsub float %x, -0.0
  ret float %a
}

define i1 @blind_10(float %x) {
  %a = call float @llvm.fabs.f32(float %x)
  %c = fcmp ugt float %a, 0.0
  ret i1 %c
}

define i32 @blind_11(<4 x i32> %x, <4 x i32> %y) {
  %s = shufflevector <4 x i32> %x, <4 x i32> %y, <2 x i32> <i32 2, i32 3>
  %e = extractelement <2 x i32> %s, i32 0
  ret i32 %e
}

define <2 x i8> @blind_12(<2 x i8> %x, <2 x i8> %y) {
  %a = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  %b = shufflevector <2 x i8> %y, <2 x i8> poison, <2 x i32> zeroinitializer
  %d = udiv <2 x i8> %a, %b
  ret <2 x i8> %d
}

define i8 @blind_13(i8 %x, i32 %y) {
  %p = alloca i32
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %q
  store i32 %y, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}

define i32 @blind_14(i32 %x) {
  %copy = alloca i32
  store i32 %x, ptr @g
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @g, i64 4, i1 false)
  store i32 0, ptr @g
  %v = load i32, ptr %copy
  ret i32 %v
}

define i8 @blind_15(i1 %c) {
  %p = select i1 %c, ptr getelementptr (i8, ptr @g, i64 2),
                     ptr getelementptr (i8, ptr @g, i64 3)
  %a = getelementptr inbounds i8, ptr %p, i64 -2
  %b = getelementptr inbounds nuw i8, ptr %a, i64 1
  %v = load i8, ptr %b
  ret i8 %v
}

define i8 @blind_16(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %d = sdiv i8 %x, -1
  br label %join
join:
  %r = phi i8 [ %d, %then ], [ 0, %entry ]
  ret i8 %r
}

define i32 @blind_17(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ poison, %entry ]
  ret i32 %r
}

define i8 @blind_18(i8 %x) {
entry:
  switch i8 %x, label %other [
    i8 1, label %small
    i8 2, label %small
  ]
small:
  ret i8 %x
other:
  ret i8 0
}

define i32 @blind_19(i1 %c) {
entry:
  %local = alloca i32
  %p = select i1 %c, ptr @g, ptr %local
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr @g
  %next = add i32 %i, 1
  store i32 %next, ptr %p
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

define i8 @blind_20(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}
