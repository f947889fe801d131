// Whatever format a program hands to libc, its run ends, or is stopped with a
// reason. The input is the format, a zero byte, and the text to scan.

#include "Fuzzer.h"
#include "exec/Examine.h"
#include "exec/Interpreter.h"
#include "ir/LoadedModule.h"

using namespace llvm;

// The first byte of the format chooses the call.
static constexpr StringLiteral Source = R"(
target datalayout = "e-i64:64-f80:128-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"
@a = global [64 x i8] zeroinitializer, align 16
@b = global [64 x i8] zeroinitializer, align 16
@time = global [56 x i8] zeroinitializer, align 8
declare i32 @printf(ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @sscanf(ptr, ptr, ...)
declare i64 @strftime(ptr, i64, ptr, ptr)
declare double @strtod(ptr, ptr)
declare i64 @strtol(ptr, ptr, i32)

define i32 @main(i32 %argc, ptr %argv) {
  %first = load ptr, ptr %argv
  %next = getelementptr ptr, ptr %argv, i64 1
  %text = load ptr, ptr %next
  %choice = load i8, ptr %first
  %format = getelementptr i8, ptr %first, i64 1
  switch i8 %choice, label %integers [ i8 102, label %floats
    i8 115, label %scan  i8 116, label %date  i8 110, label %number ]
integers:
  call i32 (ptr, ...) @printf(ptr %format, i32 -7, i32 300, ptr %text, i64 9, ptr @a)
  ret i32 0
floats:
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr @a, i64 64, ptr %format,
      double 1.5e300, i32 -2147483648, double -0.0, x86_fp80 0xK3FFF8000000000000000)
  ret i32 0
scan:
  call i32 (ptr, ptr, ...) @sscanf(ptr %text, ptr %format, ptr @a, ptr @b, ptr @a)
  ret i32 0
date:
  call i64 @strftime(ptr @a, i64 64, ptr %format, ptr @time)
  ret i32 0
number:
  call double @strtod(ptr %format, ptr @a)
  call i64 @strtol(ptr %format, ptr @a, i32 0)
  ret i32 0
}
)";

void irwhy::fuzz(StringRef Input) {
  static const std::unique_ptr<LoadedModule> IR =
      cantFail(LoadedModule::parse(Source, "formats.ll"));
  static exec::Interpreter Program(*IR, exec::forInput(*IR, {}, {}));
  auto [Format, Text] = Input.split('\0');
  exec::RunOptions Run;
  Run.Arguments = {Format.str(), Text.str()};
  Run.Limit.OutputBytes = 1 << 16;
  exec::examine(Program, Run);
}
