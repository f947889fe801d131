#include "support/Subprocess.h"
#include "support/Confine.h"
#include "support/Files.h"
#include "support/RunningChild.h"
#include "support/Stop.h"
#include <csignal>
#include <poll.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

using namespace llvm;

namespace irwhy {
namespace {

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
Error execute(const Subprocess::Command &What) {
  rlimit Stack{}, Output{What.OutputBytes, What.OutputBytes},
      Memory{What.MemoryBytes, What.MemoryBytes};
  getrlimit(RLIMIT_STACK, &Stack);
  Stack.rlim_cur = std::min(Stack.rlim_max, StackBytes);
  setrlimit(RLIMIT_STACK, &Stack);
  if (What.IsConfined)
    setrlimit(RLIMIT_FSIZE, &Output);
  setrlimit(RLIMIT_DATA, &Memory);
  if (!What.Folder.empty())
    std::ignore = chdir(What.Folder.c_str());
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

  if (!What.IsConfined)
    execve(Path.c_str(), Argv.data(), Envp.data());
  else if (Error Failure =
               executeConfined(Path.c_str(), Argv.data(), Envp.data()))
    return Failure;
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

Subprocess::Subprocess()
    : Child(std::make_unique<RunningChild>()), Parent(getpid()) {}

Expected<std::unique_ptr<Subprocess>> Subprocess::start(const Command &What) {
  std::unique_ptr<Subprocess> New(new Subprocess());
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
        std::string Why = toString(execute(What));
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

Subprocess::~Subprocess() {
  if (isOwn() && Child->Process > 0)
    end();
  for (int Each : {Socket, Stdout.FD, Stderr.FD})
    close(Each);
}

bool Subprocess::isOwn() const { return Parent == getpid(); }

int Subprocess::id() const { return Child->Process; }

void Subprocess::end() {
  if (Ended)
    return;
  kill(-Child->Process, SIGKILL);
  Ended = Child->finish();
}

bool Subprocess::await(int FD, short Events, double CpuSeconds) {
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

bool Subprocess::send(StringRef Bytes) {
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

bool Subprocess::receive(MutableArrayRef<char> Bytes, double CpuSeconds) {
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

const ChildResult &Subprocess::wait(double CpuSeconds) {
  // With no events, only the closing of the pipe is reported. A program that
  // closes it early is ended.
  await(Child->Output.readEnd(), 0, CpuSeconds);
  end();
  return *Ended;
}

std::string Subprocess::Stream::take() {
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
