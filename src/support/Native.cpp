#include "support/Native.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio_ext.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy {

/// From now on this process can only manage its memory, write to its standard
/// streams, and end.
static Error confine() {
#if defined(__x86_64__)
  constexpr uint32_t Architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
  constexpr uint32_t Architecture = AUDIT_ARCH_AARCH64;
#else
  constexpr uint32_t Architecture = 0;
#endif
  constexpr uint16_t Load = BPF_LD | BPF_W | BPF_ABS,
                     IfEqual = BPF_JMP | BPF_JEQ | BPF_K,
                     Return = BPF_RET | BPF_K;
  // A call by another architecture's convention has other numbers.
  std::vector<sock_filter> Filter = {{Load, 0, 0, offsetof(seccomp_data, arch)},
                                     {IfEqual, 1, 0, Architecture},
                                     {Return, 0, 0, SECCOMP_RET_KILL_PROCESS},
                                     {Load, 0, 0, offsetof(seccomp_data, nr)}};
  for (uint32_t Call : {SYS_brk, SYS_mmap, SYS_mremap, SYS_mprotect, SYS_munmap,
                        SYS_futex, SYS_write, SYS_exit_group}) {
    Filter.push_back({IfEqual, 0, 1, Call});
    Filter.push_back({Return, 0, 0, SECCOMP_RET_ALLOW});
  }
  Filter.push_back({Return, 0, 0, SECCOMP_RET_ERRNO | EPERM});
  sock_fprog Program{uint16_t(Filter.size()), Filter.data()};

  closefrom(STDERR_FILENO + 1);
  if (Architecture == 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Program) != 0)
    return createStringError("machine code cannot be confined here");
  return Error::success();
}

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
  if (Error Failure = confine())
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
