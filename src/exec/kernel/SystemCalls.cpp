// System calls by number, and the calls that are refused.

#include "exec/kernel/ABI.h"
#include "exec/threads/Scheduler.h"
#include <sys/syscall.h>

using namespace llvm;

namespace irwhy::exec::kernel {

namespace {
struct SystemCall {
  int64_t Number;
  /// It takes the same arguments. Call::isSystemCall() tells it of the rest.
  StringLiteral Model;
  /// How many of the model's arguments the system call has. The rest are zero.
  unsigned Arguments = 6;
};
} // namespace

#define SAME(Name) {SYS_##Name, #Name}
// clang-format off
constexpr SystemCall SystemCalls[] = {
    SAME(read), SAME(write), SAME(readv), SAME(writev), SAME(preadv),
    SAME(pwritev), {SYS_pread64, "pread"}, {SYS_pwrite64, "pwrite"},
    SAME(lseek), SAME(sendfile), SAME(copy_file_range), SAME(getdents64),

    SAME(close), SAME(dup), SAME(dup3), SAME(pipe2), {SYS_eventfd2, "eventfd"},
    SAME(memfd_create), SAME(fcntl), SAME(ioctl), SAME(flock), SAME(fsync),
    SAME(fdatasync), SAME(ppoll), {SYS_pselect6, "pselect"},
    SAME(epoll_create1), SAME(epoll_ctl), SAME(epoll_pwait),
    SAME(timerfd_create), SAME(timerfd_settime), SAME(timerfd_gettime),

    SAME(openat), SAME(mkdirat), SAME(symlinkat), SAME(linkat), SAME(unlinkat),
    SAME(renameat2), SAME(readlinkat), SAME(chdir), SAME(fchdir), SAME(getcwd),
    SAME(fstat), {SYS_newfstatat, "fstatat"}, SAME(statx),
    {SYS_faccessat, "faccessat", 3}, {SYS_faccessat2, "faccessat"},
    SAME(fchmod), {SYS_fchmodat, "fchmodat", 3}, SAME(fchown), SAME(fchownat),
    SAME(utimensat), SAME(truncate), SAME(ftruncate), SAME(umask),

    SAME(mmap), SAME(munmap), SAME(mprotect), SAME(mremap), SAME(madvise),
    SAME(msync), SAME(mlock), SAME(munlock), SAME(brk),

    {SYS_rt_sigaction, "sigaction"}, {SYS_rt_sigprocmask, "sigprocmask"},
    {SYS_rt_sigpending, "sigpending"}, {SYS_rt_sigsuspend, "sigsuspend"},
    SAME(sigaltstack), SAME(kill), SAME(tgkill),

    SAME(getpid), SAME(getppid), SAME(getuid), SAME(geteuid), SAME(getgid),
    SAME(getegid), SAME(uname), SAME(sched_getaffinity), SAME(getrlimit),
    SAME(setrlimit), {SYS_prlimit64, "prlimit"}, SAME(getrusage), SAME(times),
    SAME(wait4), SAME(getrandom), SAME(clock_gettime), SAME(clock_getres),
    {SYS_exit, "_exit"}, {SYS_exit_group, "_exit"},

    SAME(futex), SAME(gettid), SAME(sched_yield), SAME(nanosleep),
    SAME(clock_nanosleep),

    SAME(socket), SAME(connect), SAME(clone), SAME(clone3),
    SAME(execve), SAME(execveat),
#ifdef __x86_64__
    // Newer processors have only the general forms of these.
    SAME(open), SAME(creat), SAME(stat), SAME(lstat), SAME(access), SAME(pipe),
    SAME(dup2), SAME(poll), SAME(select), SAME(epoll_create), SAME(epoll_wait),
    SAME(mkdir), SAME(rmdir), SAME(unlink), SAME(rename), SAME(renameat),
    SAME(link), SAME(symlink), SAME(readlink), SAME(chmod), SAME(chown),
    SAME(pause), SAME(alarm), SAME(time), SAME(getpgrp), SAME(fork), SAME(vfork),
#endif
};
// clang-format on
#undef SAME

Scalar runSystemCall(Machine &M, const CallBase &Site,
                     ArrayRef<libc::LooseArgument> Arguments) {
  int Errno = 0;
  Call Raw{M, Site, "syscall", "syscall", {}, {}};
  Raw.RawErrno = &Errno;
  const Scalar &Number = Arguments.front().Value;
  M.settle(Number, "the number of the system call");
  const SystemCall *Row = find_if(SystemCalls, [&](const SystemCall &Each) {
    return uint32_t(Number.low()) == Each.Number;
  });
  if (!requireHostABI(Raw) || Row == std::end(SystemCalls) ||
      !libc::hasModel(Row->Model))
    return unsupportedValue(Raw, "number", int32_t(Number.low()));

  if (Row->Number == SYS_exit &&
      count_if(M.Threads.threads(), std::not_fn(&Thread::HasEnded)) > 1)
    M.unsupported("the system call that ends one thread of several");
  Scalar Result = libc::callModel(
      Raw, Row->Model, Arguments.drop_front().take_front(Row->Arguments));
  // libc's function returns its error.
  if (Row->Number == SYS_clock_nanosleep)
    Errno = int(Result.low());
  return Errno ? number(-Errno) : Result;
}

static Scalar callByNumber(const Call &C) {
  constexpr int64_t MaxErrno = 4095;
  SmallVector<libc::LooseArgument> Arguments = {{C[0]}};
  for (auto [Given, Operand] : zip(C.Rest, drop_begin(C.Site.args())))
    if (Operand->getType()->isIntOrPtrTy())
      Arguments.push_back({Given.front(), Operand->getType()->isPointerTy()});
    else
      return unsupportedValue(C, "arguments of the call", C.signedAt(0));
  Scalar Result = runSystemCall(C.M, C.Site, Arguments);
  int64_t Value = Result.Bits.getSExtValue();
  return Value < 0 && Value >= -MaxErrno ? C.fail(int(-Value)) : Result;
}

static Scalar refuse(const Call &C, StringRef Deed) {
  C.M.giveUp(Code::Unsupported,
             "the program calls " + C.Name +
                 ", and by design an interpreted program cannot " + Deed,
             "`irwhy explain --test 'COMMAND {}'` runs a command of your own "
             "in place of the interpreter");
  return C.null();
}

ArrayRef<Model> systemModels() {
  constexpr auto Network = [](In C) { return refuse(C, "use the network"); };
  constexpr auto Start = [](In C) { return refuse(C, "start a process"); };
  constexpr auto Load = [](In C) { return refuse(C, "load machine code"); };
  static constexpr Model Table[] = {
      {"syscall", "l:l.", callByNumber},
      {"socket", "i:", Network},
      {"connect", "i:", Network},
      {"bind", "i:", Network},
      {"listen", "i:", Network},
      {"accept", "i:", Network},
      {"getaddrinfo", "i:", Network},
      {"getnameinfo", "i:", Network},
      {"getifaddrs", "i:", Network},
      {"gethostbyname", "p:", Network},
      {"gethostbyaddr", "p:", Network},
      {"fork", "i:", Start},
      {"vfork", "i:", Start},
      {"forkpty", "i:", Start},
      {"clone", "i:", Start},
      {"clone3", "i:", Start},
      {"daemon", "i:", Start},
      {"execl", "i:", Start},
      {"execle", "i:", Start},
      {"execlp", "i:", Start},
      {"execv", "i:", Start},
      {"execve", "i:", Start},
      {"execveat", "i:", Start},
      {"execvp", "i:", Start},
      {"execvpe", "i:", Start},
      {"fexecve", "i:", Start},
      {"posix_spawn", "i:", Start},
      {"posix_spawnp", "i:", Start},
      // These come first, so the run would stop here without saying why.
      {"posix_spawn_file_actions_init", "i:", Start},
      {"posix_spawnattr_init", "i:", Start},
      {"system", "i:", Start},
      {"popen", "p:", Start},
      {"dlopen", "p:", Load},
      {"dlmopen", "p:", Load},
  };
  return Table;
}

ArrayRef<libc::ModelTable *> modelTables() {
  static constexpr libc::ModelTable *All[] = {
      descriptorModels, epollModels,   mappingModels, nameModels,
      pollModels,       processModels, signalModels,  statusModels,
      systemModels,     transferModels};
  return All;
}

} // namespace irwhy::exec::kernel
