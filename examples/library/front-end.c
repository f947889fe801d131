/* A front end that checks and runs the module that it has built. Its first try
 * forgets to give a variable a value. */

#include "irwhy-c/irwhy.h"
#include "llvm-c/Core.h"
#include <stdio.h>

static LLVMModuleRef compile(LLVMContextRef Context, int Initializes) {
  LLVMModuleRef Module = LLVMModuleCreateWithNameInContext("toy", Context);
  LLVMTypeRef Int = LLVMInt32TypeInContext(Context);
  LLVMValueRef Main =
      LLVMAddFunction(Module, "main", LLVMFunctionType(Int, NULL, 0, 0));
  LLVMBuilderRef Builder = LLVMCreateBuilderInContext(Context);
  LLVMPositionBuilderAtEnd(
      Builder, LLVMAppendBasicBlockInContext(Context, Main, "entry"));
  LLVMValueRef Status = LLVMBuildAlloca(Builder, Int, "status");
  if (Initializes)
    LLVMBuildStore(Builder, LLVMConstNull(Int), Status);
  LLVMBuildRet(Builder, LLVMBuildLoad2(Builder, Int, Status, "result"));
  LLVMDisposeBuilder(Builder);
  return Module;
}

static void show(const char *Step, IrwhyResultRef Result) {
  printf("%s: %s\n", Step, IrwhyGetVerdict(Result));
  for (size_t Index = 0; Index != IrwhyCountFindings(Result); ++Index)
    printf("  %s in @%s: %s\n", IrwhyGetFindingCode(Result, Index),
           IrwhyGetFindingFunction(Result, Index),
           IrwhyGetFindingMessage(Result, Index));
  IrwhyDisposeResult(Result);
}

int main(void) {
  LLVMContextRef Context = LLVMContextCreate();
  for (int Initializes = 0; Initializes != 2; ++Initializes) {
    LLVMModuleRef Module = compile(Context, Initializes);
    show("check", IrwhyCheck(Module));
    show("run", IrwhyRun(Module, NULL, NULL, 0));
    LLVMDisposeModule(Module);
  }
  LLVMContextDispose(Context);
  return 0;
}
