#include "support/Native.h"
#include "support/Confine.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include <stdio_ext.h>

using namespace llvm;

namespace irwhy {

static Expected<std::unique_ptr<orc::LLJIT>> createJIT(const Module &M) {
  const Triple &TargetTriple = M.getTargetTriple();
  Triple Host(sys::getProcessTriple());
  if (!TargetTriple.empty() &&
      (TargetTriple.getArch() != Host.getArch() ||
       TargetTriple.getObjectFormat() != Host.getObjectFormat()))
    return createStringError("this machine cannot run code for " +
                             TargetTriple.str());
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  orc::LLJITBuilder Builder;
  if (!TargetTriple.empty())
    Builder.setJITTargetMachineBuilder(
        orc::JITTargetMachineBuilder(TargetTriple));
  if (!M.getDataLayout().isDefault())
    Builder.setDataLayout(M.getDataLayout());
  return Builder.create();
}

/// In a child, which it ends unless there is an error.
static Error compileAndRun(StringRef Text) {
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Complaint;
  std::unique_ptr<Module> M = parseAssemblyString(Text, Complaint, *Context);
  if (!M)
    return createStringError(Complaint.getMessage());
  Expected<std::unique_ptr<orc::LLJIT>> JIT = createJIT(*M);
  if (!JIT)
    return JIT.takeError();
  // Even compiling may read files, through `.incbin` in inline assembly.
  if (Error Failure = confineThisProcess())
    return Failure;
  if (Error Failure = (*JIT)->addIRModule({std::move(M), std::move(Context)}))
    return Failure;
  Expected<orc::ExecutorAddr> Main = (*JIT)->lookup("main");
  if (!Main)
    return Main.takeError();
  // What the parent has yet to flush is not the program's output.
  __fpurge(stdout);
  // The last handler runs first, so none of the parent's does.
  on_exit(
      [](int Status, void *) {
        fflush(stdout);
        exitChild(Status);
      },
      nullptr);
  exit(Main->toPtr<int()>()());
}

Expected<ChildResult> runNatively(StringRef Text, const ChildLimits &Limits) {
  // The pipe for a child's output is closed to the program, and so to us.
  auto Why = makeSharedWithChild<std::array<char, 256>>();
  Expected<ChildResult> Ran = runInChild(Limits, [&](raw_ostream &) {
    toString(compileAndRun(Text)).copy(Why->data(), Why->size() - 1);
  });
  if (Ran && Why->front() != 0)
    return createStringError(
        StringRef(Why->data(), strnlen(Why->data(), Why->size())));
  return Ran;
}

} // namespace irwhy
