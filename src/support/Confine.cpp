#include "support/Confine.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy {
namespace {

/// A seccomp filter that fails each system call which it was not told to allow.
class SystemCallFilter {
public:
  /// The low half of an argument, under a mask, must have this value.
  struct Condition {
    unsigned Argument;
    uint32_t Value, Mask = UINT32_MAX;
  };

  void allow(std::initializer_list<uint32_t> Calls) {
    for (uint32_t Call : Calls)
      add(Call, {}, SECCOMP_RET_ALLOW);
  }
  void allowIf(uint32_t Call, ArrayRef<Condition> All) {
    add(Call, All, SECCOMP_RET_ALLOW);
  }
  void fail(uint32_t Call, int Errno) {
    add(Call, {}, SECCOMP_RET_ERRNO | Errno);
  }

  Error install() {
    Program.push_back({Return, 0, 0, SECCOMP_RET_ERRNO | EPERM});
    sock_fprog Whole{uint16_t(Program.size()), Program.data()};
    if (Architecture == 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Whole) != 0)
      return createStringError("machine code cannot be confined here");
    return Error::success();
  }

private:
#if defined(__x86_64__)
  static constexpr uint32_t Architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
  static constexpr uint32_t Architecture = AUDIT_ARCH_AARCH64;
#else
  static constexpr uint32_t Architecture = 0;
#endif
  static constexpr uint16_t Load = BPF_LD | BPF_W | BPF_ABS,
                            And = BPF_ALU | BPF_AND | BPF_K,
                            IfEqual = BPF_JMP | BPF_JEQ | BPF_K,
                            Return = BPF_RET | BPF_K;

  /// Each test that fails jumps past the rest of the rule.
  void add(uint32_t Call, ArrayRef<Condition> All, uint32_t Action) {
    auto Rest = uint8_t((3 * All.size()) + 1);
    Program.push_back({Load, 0, 0, offsetof(seccomp_data, nr)});
    Program.push_back({IfEqual, 0, Rest, Call});
    for (auto [Argument, Value, Mask] : All) {
      Rest -= 3;
      Program.push_back(
          {Load, 0, 0, uint32_t(offsetof(seccomp_data, args)) + 8 * Argument});
      Program.push_back({And, 0, 0, Mask});
      Program.push_back({IfEqual, 0, Rest, Value});
    }
    Program.push_back({Return, 0, 0, Action});
  }

  // A call by another architecture's convention has other numbers.
  std::vector<sock_filter> Program = {
      {Load, 0, 0, offsetof(seccomp_data, arch)},
      {IfEqual, 1, 0, Architecture},
      {Return, 0, 0, SECCOMP_RET_KILL_PROCESS}};
};

SystemCallFilter filterForComputing() {
  SystemCallFilter Filter;
  Filter.allow({SYS_brk, SYS_mmap, SYS_mremap, SYS_mprotect, SYS_munmap,
                SYS_futex, SYS_write, SYS_exit_group});
  return Filter;
}

/// Adds what glibc, the dynamic loader and qemu need.
SystemCallFilter filterForProgram() {
  SystemCallFilter Filter = filterForComputing();
  Filter.allow({SYS_read,
                SYS_readv,
                SYS_pread64,
                SYS_writev,
                SYS_lseek,
                SYS_close,
                SYS_fstat,
                SYS_madvise,
                SYS_exit,
                SYS_rt_sigaction,
                SYS_rt_sigprocmask,
                SYS_rt_sigreturn,
                SYS_sigaltstack,
                SYS_rt_sigsuspend,
                SYS_set_tid_address,
                SYS_rseq,
                SYS_set_robust_list,
                SYS_getrandom,
                SYS_getpid,
                SYS_gettid,
                SYS_getuid,
                SYS_geteuid,
                SYS_getgid,
                SYS_getegid,
                SYS_uname,
                SYS_clock_gettime,
                SYS_sched_yield,
                SYS_sched_getaffinity});
#if defined(__x86_64__)
  Filter.allow({SYS_arch_prctl});
#endif
  Filter.allowIf(SYS_newfstatat, {{3, AT_EMPTY_PATH}});
  Filter.allowIf(SYS_openat, {{2, O_RDONLY, ~uint32_t(O_CLOEXEC)}});
  Filter.allowIf(SYS_prlimit64, {{0, 0}});
  for (uint32_t Call : {SYS_kill, SYS_tgkill})
    Filter.allowIf(Call, {{0, uint32_t(getpid())}});
  // As in the interpreter, sleeping takes no time.
  Filter.fail(SYS_clock_nanosleep, 0);
  // A filter cannot read the flags of clone3. glibc then falls back to clone.
  Filter.allowIf(SYS_clone, {{0, CLONE_THREAD, CLONE_THREAD}});
  Filter.fail(SYS_clone3, ENOSYS);
  return Filter;
}

} // namespace

Error confineThisProcess() {
  closefrom(STDERR_FILENO + 1);
  return filterForComputing().install();
}

Error executeConfined(const char *Path, char **Argv, char **Envp) {
  // Root could raise its limits. And the one execve that is allowed is known by
  // a secret in arguments that it does not use, which the program never sees.
  __user_cap_header_struct Header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> None{};
  std::array<uint32_t, 3> Secret{};
  if (syscall(SYS_capset, &Header, None.data()) != 0 ||
      getentropy(Secret.data(), sizeof Secret) != 0)
    return createStringError("machine code cannot be confined here");
  SystemCallFilter Filter = filterForProgram();
  Filter.allowIf(SYS_execve, {{3, Secret[0]}, {4, Secret[1]}, {5, Secret[2]}});
  if (Error Failure = Filter.install())
    return Failure;
  syscall(SYS_execve, Path, Argv, Envp, Secret[0], Secret[1], Secret[2]);
  return Error::success();
}

} // namespace irwhy
