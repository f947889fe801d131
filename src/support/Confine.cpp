#include "support/Confine.h"
#include "support/Files.h"
#include "support/RunningChild.h"
#include "support/Stop.h"
#include <csignal>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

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

std::vector<char *> toArgv(ArrayRef<std::string> Words) {
  std::vector<char *> Argv;
  for (const std::string &Word : Words)
    Argv.push_back(const_cast<char *>(Word.c_str()));
  Argv.push_back(nullptr);
  return Argv;
}

/// Between these two is a pipe that is closed when the process ends.
constexpr int ExecutableFD = 3, LogFD = 5;
/// The interpreter allows far deeper calls than the usual 8 MiB would.
constexpr rlim_t StackBytes = rlim_t(256) << 20;

/// In a child, with its descriptors in place. It returns only with an error.
Error executeConfined(const ConfinedProgram::Command &What) {
  rlimit Stack{}, Output{What.OutputBytes, What.OutputBytes},
      Memory{What.MemoryBytes, What.MemoryBytes};
  getrlimit(RLIMIT_STACK, &Stack);
  Stack.rlim_cur = std::min(Stack.rlim_max, StackBytes);
  setrlimit(RLIMIT_STACK, &Stack);
  setrlimit(RLIMIT_FSIZE, &Output);
  setrlimit(RLIMIT_DATA, &Memory);
  personality(ADDR_NO_RANDOMIZE);

  std::string Path = pathOfDescriptor(ExecutableFD);
  std::vector<std::string> Words = What.Arguments;
  if (!What.Emulator.empty()) {
    Words = What.Emulator;
    append_values(Words, "-0", What.Arguments.front(), Path);
    append_range(Words, drop_begin(What.Arguments));
    Path = Words.front();
  }
  std::vector<char *> Argv = toArgv(Words), Envp = toArgv(What.Environment);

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
  syscall(SYS_execve, Path.c_str(), Argv.data(), Envp.data(), Secret[0],
          Secret[1], Secret[2]);
  return createStringError("it cannot be executed: " +
                           errnoAsErrorCode().message());
}

double cpuSecondsOf(pid_t Process) {
  clockid_t Clock = 0;
  timespec Used{};
  if (clock_getcpuclockid(Process, &Clock) == 0)
    clock_gettime(Clock, &Used);
  return double(Used.tv_sec) + (double(Used.tv_nsec) / 1e9);
}

} // namespace

Error confineThisProcess() {
  closefrom(STDERR_FILENO + 1);
  return filterForComputing().install();
}

ConfinedProgram::ConfinedProgram()
    : Child(std::make_unique<RunningChild>()), Parent(getpid()) {}

Expected<std::unique_ptr<ConfinedProgram>>
ConfinedProgram::start(const Command &What) {
  std::unique_ptr<ConfinedProgram> New(new ConfinedProgram());
  std::array<int, 2> Ends = {-1, -1};
  if (!What.Input &&
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()) != 0)
    return cannotStartChild();
  New->Socket = Ends[0];
  New->Stdout.FD = openMemoryFile("");
  New->Stderr.FD = openMemoryFile("");

  Error Failure = New->Child->start(
      {UINT64_MAX, 0},
      [&](int Lifetime) {
        std::array Given = {What.Input ? openMemoryFile(*What.Input) : Ends[1],
                            New->Stdout.FD,
                            New->Stderr.FD,
                            openMemoryFile(What.Executable),
                            Lifetime,
                            STDERR_FILENO};
        // None may be overwritten before it is in its place.
        for (int &Each : Given)
          Each = fcntl(Each, F_DUPFD, Given.size());
        for (auto [Place, Each] : enumerate(Given))
          dup2(Each, int(Place));
        closefrom(LogFD + 1);
        fcntl(LogFD, F_SETFD, FD_CLOEXEC);
        std::string Why = toString(executeConfined(What));
        std::ignore = write(LogFD, Why.data(), Why.size());
        exitChild(1);
      },
      /*IsProgram=*/true);
  close(Ends[1]);
  if (Failure)
    return Failure;

  // The log is closed when the program replaces the child, unless the child
  // says there why it cannot.
  std::array<char, 256> Why{};
  if (int Log = New->Child->Log.readEnd();
      New->await(Log, POLLIN, 1) && read(Log, Why.data(), Why.size() - 1) > 0)
    return createStringError(Twine(Why.data()));
  return New;
}

ConfinedProgram::~ConfinedProgram() {
  if (isOwn() && Child->Process > 0)
    end();
  for (int Each : {Socket, Stdout.FD, Stderr.FD})
    close(Each);
}

bool ConfinedProgram::isOwn() const { return Parent == getpid(); }

void ConfinedProgram::end() {
  if (Ended)
    return;
  kill(Child->Process, SIGKILL);
  Ended = Child->finish();
}

bool ConfinedProgram::await(int FD, short Events, double CpuSeconds) {
  constexpr int Milliseconds = 20;
  // Even on a busy machine, one that gets no CPU for this long is waiting.
  constexpr unsigned MaxIdlePolls = 5000 / Milliseconds;
  std::optional<double> Limit;
  double UsedBefore = 0;
  unsigned IdlePolls = 0;
  for (pollfd Source{FD, Events, 0}; !Ended;) {
    if (poll(&Source, 1, Milliseconds) > 0)
      return true;
    stop::poll();
    double Used = cpuSecondsOf(Child->Process);
    Limit = Limit.value_or(Used + CpuSeconds);
    // One that only wakes to wait again counts as idle.
    IdlePolls = Used - UsedBefore < 0.05 ? IdlePolls + 1 : 0;
    UsedBefore = IdlePolls == 0 ? Used : UsedBefore;
    if (Used > Limit || IdlePolls == MaxIdlePolls) {
      end();
      Ended->How = Used > Limit ? ChildResult::Ending::OutOfTime
                                : ChildResult::Ending::Stalled;
    }
  }
  return false;
}

bool ConfinedProgram::send(StringRef Bytes) {
  while (!Bytes.empty() && !Ended) {
    ssize_t Size =
        ::send(Socket, Bytes.data(), Bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (Size > 0)
      Bytes = Bytes.drop_front(Size);
    else if (errno != EAGAIN || !await(Socket, POLLOUT, 1))
      wait(1);
  }
  return !Ended;
}

bool ConfinedProgram::receive(MutableArrayRef<char> Bytes, double CpuSeconds) {
  while (Received.size() < Bytes.size()) {
    if (!await(Socket, POLLIN, CpuSeconds))
      return false;
    std::array<char, 16384> Buffer;
    if (ssize_t Size = read(Socket, Buffer.data(), Buffer.size()); Size > 0)
      Received.append(Buffer.data(), Size);
    else
      wait(1);
  }
  Received.erase(0, Received.copy(Bytes.data(), Bytes.size()));
  return true;
}

const ChildResult &ConfinedProgram::wait(double CpuSeconds) {
  // With no events, only the closing of the pipe is reported. A program that
  // closes it early is ended.
  await(Child->Output.readEnd(), 0, CpuSeconds);
  end();
  return *Ended;
}

std::string ConfinedProgram::Stream::take() {
  struct stat Status{};
  fstat(FD, &Status);
  std::string Bytes(std::max<int64_t>(Status.st_size - int64_t(Taken), 0), 0);
  if (!Bytes.empty())
    Bytes.resize(std::max<ssize_t>(
        pread(FD, Bytes.data(), Bytes.size(), off_t(Taken)), 0));
  Taken += Bytes.size();
  return Bytes;
}

} // namespace irwhy
