// What a process can learn of itself and of its machine. The answers are the
// same on every host.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/libc/State.h"
#include <climits>
#include <ratio>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy::exec::kernel {

constexpr int64_t TicksPerSecond = 100, MemoryPages = 1 << 22;
constexpr StringLiteral HostName = "localhost";

template <int64_t Value> static Scalar fixedAnswer(const Call &) {
  return number(Value);
}

static Scalar askSystem(const Call &C) {
  constexpr std::pair<int, int64_t> Answers[] = {
      {_SC_ARG_MAX, 1 << 21},
      {_SC_AVPHYS_PAGES, MemoryPages / 2},
      {_SC_CLK_TCK, TicksPerSecond},
      {_SC_GETGR_R_SIZE_MAX, 1024},
      {_SC_GETPW_R_SIZE_MAX, 1024},
      {_SC_HOST_NAME_MAX, HOST_NAME_MAX},
      {_SC_IOV_MAX, IOV_MAX},
      {_SC_LEVEL1_DCACHE_LINESIZE, 64},
      {_SC_LEVEL1_DCACHE_SIZE, 32 << 10},
      {_SC_LEVEL2_CACHE_SIZE, 1 << 20},
      {_SC_LEVEL3_CACHE_SIZE, 8 << 20},
      {_SC_LINE_MAX, LINE_MAX},
      {_SC_LOGIN_NAME_MAX, LOGIN_NAME_MAX},
      {_SC_MINSIGSTKSZ, 2048},
      {_SC_MONOTONIC_CLOCK, _POSIX_VERSION},
      {_SC_NGROUPS_MAX, NGROUPS_MAX},
      {_SC_NPROCESSORS_CONF, Processors},
      {_SC_NPROCESSORS_ONLN, Processors},
      {_SC_OPEN_MAX, MaxDescriptors},
      {_SC_PAGESIZE, PageBytes},
      {_SC_PHYS_PAGES, MemoryPages},
      {_SC_SIGSTKSZ, 8192},
      {_SC_SYMLOOP_MAX, -1},
      {_SC_THREADS, _POSIX_VERSION},
      {_SC_THREAD_STACK_MIN, 16384},
      {_SC_VERSION, _POSIX_VERSION}};
  for (auto [Name, Answer] : Answers)
    if (Name == C.signedAt(0) && requireHostABI(C))
      return number(Answer);
  return unsupportedValue(C, "name", C.signedAt(0));
}

static Scalar askFileSystem(const Call &C) {
  switch (requireHostABI(C) ? C.signedAt(0) : -1) {
  case _PC_NAME_MAX:
    return number(NAME_MAX);
  case _PC_PATH_MAX:
  case _PC_PIPE_BUF:
    static_assert(PATH_MAX == PIPE_BUF);
    return number(PATH_MAX);
  default:
    return unsupportedValue(C, "name", C.signedAt(0));
  }
}

static Scalar askLoader(const Call &C) {
  switch (C.size(0)) {
  case AT_PAGESZ:
    return number(PageBytes);
  case AT_CLKTCK:
    return number(TicksPerSecond);
  case AT_MINSIGSTKSZ:
    return number(2048);
  case AT_UID:
  case AT_EUID:
  case AT_GID:
  case AT_EGID:
    return number(UserId);
  // Zig's start-up looks through the program headers for the size of its
  // stack. Nothing was loaded from a file, so there are none.
  case AT_PHDR:
    return number(int64_t(C.staticObject("AT_PHDR", "").low()));
  case AT_PHNUM:
  // The processor claims no optional features, and there is no vDSO.
  case AT_HWCAP:
  case AT_HWCAP2:
  case AT_SECURE:
  case AT_SYSINFO_EHDR:
    return number(0);
  default:
    return unsupportedValue(C, "type", C.signedAt(0));
  }
}

static Scalar nameSystem(const Call &C) {
  utsname Names = {"Linux", "", "6.1.0", "#1", "", "(none)"};
  copy(HostName, Names.nodename);
  StringRef Arch = C.M.Program.module().getTargetTriple().getArchName();
  copy(Arch.take_front(sizeof(Names.machine) - 1), Names.machine);
  return putStruct(C, C[0], Names);
}

static Scalar nameHost(const Call &C) {
  if (C.size(1) <= HostName.size())
    return C.fail(ENAMETOOLONG);
  C.putString(C[0], HostName);
  return number(0);
}

/// The system call gives the size of the kernel's set.
static Scalar getAffinity(const Call &C) {
  constexpr uint64_t Set = (1 << Processors) - 1;
  if (C.size(1) < sizeof(Set))
    return C.fail(EINVAL);
  if (!C.isSystemCall())
    fillMemory(C.M, C[2], Scalar::integer(8, 0), C.size(1));
  putStruct(C, C[2], Set);
  return number(C.isSystemCall() ? sizeof(Set) : 0);
}

/// What CPU_COUNT calls.
static Scalar countProcessors(const Call &C) {
  int64_t Count = 0;
  for (uint64_t Index = 0; Index != C.size(0) && !C.M.stopped(); ++Index)
    Count += popcount(C.byteAt(C[1], Index));
  return number(Count);
}

rlimit limitOf(Machine &M, int Resource) {
  const std::map<int, rlimit> &Changed = stateOf(M).ChangedLimits;
  if (auto Found = Changed.find(Resource); Found != Changed.end())
    return Found->second;
  if (Resource == RLIMIT_NOFILE)
    return {MaxDescriptors, MaxDescriptors};
  return {Resource == RLIMIT_STACK  ? 8 << 20
          : Resource == RLIMIT_CORE ? 0
                                    : RLIM_INFINITY,
          RLIM_INFINITY};
}

/// Either pointer may be null.
static Scalar exchangeLimit(const Call &C, int64_t Resource, const Scalar &From,
                            const Scalar &To) {
  if (Resource < 0 || Resource >= RLIM_NLIMITS)
    return C.fail(EINVAL);
  C.interact(/*ChangesState=*/!From.Bits.isZero());
  rlimit Old = limitOf(C.M, int(Resource));
  if (!From.Bits.isZero()) {
    rlimit New = {fieldAt(C, From, &rlimit::rlim_cur),
                  fieldAt(C, From, &rlimit::rlim_max)};
    if (New.rlim_cur > New.rlim_max || New.rlim_max > Old.rlim_max)
      return C.fail(New.rlim_cur > New.rlim_max ? EINVAL : EPERM);
    // The program may count on running into such a limit.
    if (New.rlim_cur < Old.rlim_cur && Resource != RLIMIT_NOFILE &&
        Resource != RLIMIT_CORE)
      return unsupportedValue(C, "lower limit for the resource", Resource);
    stateOf(C.M).ChangedLimits[int(Resource)] = New;
  }
  return To.Bits.isZero() ? number(0) : putStruct(C, To, Old);
}

/// All the time is the program's own. As with any clock, reading moves it on.
static uint64_t readProcessTime(const Call &C) {
  C.interact();
  return C.M.Libc.Microseconds += 1000;
}

static Scalar getUsage(const Call &C) {
  if (!is_contained({RUSAGE_SELF, RUSAGE_CHILDREN, RUSAGE_THREAD},
                    C.signedAt(0)))
    return C.fail(EINVAL);
  uint64_t Spent = C.signedAt(0) == RUSAGE_CHILDREN ? 0 : readProcessTime(C);
  rusage Usage = {};
  Usage.ru_utime = {time_t(Spent / std::micro::den),
                    suseconds_t(Spent % std::micro::den)};
  return putStruct(C, C[1], Usage);
}

static Scalar getTimes(const Call &C) {
  auto Ticks = clock_t(readProcessTime(C) * TicksPerSecond / std::micro::den);
  if (!C.isNull(0))
    putStruct(C, C[0], tms{Ticks, 0, 0, 0});
  return number(Ticks);
}

static Scalar fillRandomly(const Call &C) {
  std::string Bytes = takeRandomBytes(C, C.size(1));
  writeBytes(C.M, C[0], Bytes);
  return number(std::ssize(Bytes));
}

static Scalar getEntropy(const Call &C) {
  constexpr uint64_t MaxSize = 256;
  if (C.size(1) > MaxSize)
    return C.fail(EIO);
  fillRandomly(C);
  return number(0);
}

static Scalar randomBelow(const Call &C, uint64_t Bound) {
  uint64_t Value = 0;
  for (char Byte : takeRandomBytes(C, sizeof(Value)))
    Value = (Value << 8) | uint8_t(Byte);
  return number(Bound ? int64_t(Value % Bound) : 0);
}

/// An ordinary user can only stay who it is. -1 leaves an id alone.
static Scalar setIds(const Call &C) {
  for (const Scalar &Id : C.Fixed)
    if (Id.Bits != UserId && !(Id.Bits.isAllOnes() && C.Fixed.size() > 1))
      return C.fail(EPERM);
  return number(0);
}

static Scalar askOwnGroup(const Call &C) {
  return C.isNull(0) || C.size(0) == ProcessId ? number(ProcessId)
                                               : C.fail(ESRCH);
}

ArrayRef<Model> processModels() {
  constexpr auto NoChild = [](In C) { return C.fail(ECHILD); };
  static constexpr Model Table[] = {
      {"getpid", "i:", fixedAnswer<ProcessId>},
      {"getpgrp", "i:", fixedAnswer<ProcessId>},
      {"getppid", "i:", fixedAnswer<ParentId>},
      {"getuid", "i:", fixedAnswer<UserId>},
      {"geteuid", "i:", fixedAnswer<UserId>},
      {"getgid", "i:", fixedAnswer<UserId>},
      {"getegid", "i:", fixedAnswer<UserId>},
      {"getgroups", "i:ip", fixedAnswer<0>},
      {"getpgid", "i:i", askOwnGroup},
      {"getsid", "i:i", askOwnGroup},
      {"setuid", "i:i", setIds},
      {"seteuid", "i:i", setIds},
      {"setreuid", "i:ii", setIds},
      {"setgid", "i:i", setIds},
      {"setegid", "i:i", setIds},
      {"setregid", "i:ii", setIds},
      {"wait", "i:", NoChild},
      {"waitpid", "i:", NoChild},
      {"wait4", "i:", NoChild},
      {"getpagesize", "i:", fixedAnswer<PageBytes>},
      {"getdtablesize", "i:", fixedAnswer<MaxDescriptors>},
      {"get_nprocs", "i:", fixedAnswer<Processors>},
      {"get_nprocs_conf", "i:", fixedAnswer<Processors>},
      {"sched_getcpu", "i:", fixedAnswer<0>},
      {"sysconf", "l:i", askSystem},
      {"__sysconf", "l:i", askSystem},
      {"pathconf", "l:_i", askFileSystem},
      {"fpathconf", "l:_i", askFileSystem},
      {"getauxval", "l:l", askLoader},
      {"uname", "i:p", nameSystem},
      {"gethostname", "i:pz", nameHost},
      {"sched_getaffinity", "i:izp", getAffinity},
      {"__sched_cpucount", "i:zp", countProcessors},
      {"__sched_cpualloc", "p:z",
       [](In C) { return C.allocateBlock(divideCeil(C.size(0), 64) * 8); }},
      {"__sched_cpufree", "v:p", libc::releaseBlock},
      {"getrlimit", "i:ip",
       [](In C) { return exchangeLimit(C, C.signedAt(0), C.null(), C[1]); }},
      {"setrlimit", "i:ip",
       [](In C) { return exchangeLimit(C, C.signedAt(0), C[1], C.null()); }},
      {"prlimit", "i:iipp",
       [](In C) {
         return C.isNull(0) || C.size(0) == ProcessId
                    ? exchangeLimit(C, C.signedAt(1), C[2], C[3])
                    : C.fail(ESRCH);
       }},
      {"getrusage", "i:ip", getUsage},
      {"times", "l:p", getTimes},
      {"clock_getres", "i:ip",
       [](In C) {
         return C.isNull(1) ? number(0) : putStruct(C, C[1], timespec{0, 1});
       }},
      {"getrandom", "l:pzi", fillRandomly},
      {"getentropy", "i:pz", getEntropy},
      {"arc4random_buf", "v:pz", fillRandomly},
      {"arc4random", "z:", [](In C) { return randomBelow(C, 1ULL << 32); }},
      {"arc4random_uniform", "z:i",
       [](In C) { return randomBelow(C, C.size(0)); }},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
