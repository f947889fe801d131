// When a file is ready, and the calls that wait for that: poll and select.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/libc/Threads.h"
#include "exec/threads/RaceDetector.h"
#include <climits>
#include <poll.h>
#include <ratio>
#include <sys/select.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

int pollEvents(const Machine &M, const OpenFile &File) {
  const Inode &Node = File.Node;
  auto If = [](bool Holds, int Event) { return Holds ? Event : 0; };
  switch (Node.What) {
  case Pipe:
    return If(File.canRead(),
              If(!Node.Bytes.empty(), POLLIN) | If(!Node.Writers, POLLHUP)) |
           If(File.canWrite(),
              If(Node.Bytes.size() + PIPE_BUF <= PipeCapacity, POLLOUT) |
                  If(!Node.Readers, POLLERR));
  case Counter:
    return If(Node.Count, POLLIN) | If(Node.Count < MaxCounter, POLLOUT);
  case Timer:
    return If(Node.Expiry && Node.Expiry <= M.Libc.Microseconds, POLLIN);
  case Watcher:
    return If(any_of(make_second_range(Node.Watches),
                     [&](const Watch &Each) { return pendingEvents(M, Each); }),
              POLLIN);
  case Input:
    return POLLIN;
  case Output:
  case Errors:
    return POLLOUT;
  default:
    return POLLIN | POLLOUT;
  }
}

bool waitForEvents(const Call &C, function_ref<bool()> IsReady,
                   std::optional<uint64_t> Deadline) {
  auto NextAlarm = [&] {
    std::optional<uint64_t> Next = Deadline;
    for (const Descriptor &Each : stateOf(C.M).Descriptors)
      if (Each.File && Each.File->Node.Expiry > C.M.Libc.Microseconds)
        Next = std::min(Next.value_or(UINT64_MAX), Each.File->Node.Expiry);
    return Next;
  };
  if (IsReady())
    return true;
  do {
    // Another thread may set a timer meanwhile.
    std::optional<uint64_t> Next = NextAlarm();
    C.M.HiddenChanges += Next > C.M.Libc.Microseconds;
    C.waitUntil([&] { return IsReady() || NextAlarm() != Next; }, Next);
  } while (!C.M.stopped() && !IsReady() &&
           C.M.Libc.Microseconds < Deadline.value_or(UINT64_MAX));
  return !C.M.stopped() && IsReady();
}

std::optional<uint64_t> deadlineAfter(const Call &C, int64_t Milliseconds) {
  if (Milliseconds < 0)
    return std::nullopt;
  return C.M.Libc.Microseconds + (1000 * Milliseconds);
}

/// The events of \p Wanted, or of any error, that hold for a descriptor.
static int eventsOf(Machine &M, int64_t Number, int Wanted) {
  const std::vector<Descriptor> &All = stateOf(M).Descriptors;
  if (Number < 0)
    return 0;
  if (uint64_t(Number) >= All.size() || !All[Number].File)
    return POLLNVAL;
  int Events = pollEvents(M, *All[Number].File);
  Events |=
      (Events & POLLIN ? POLLRDNORM : 0) | (Events & POLLOUT ? POLLWRNORM : 0);
  return Events & (Wanted | POLLERR | POLLHUP);
}

/// Waits for \p IsReady to hold of any of \p All.
static void waitForAny(const Call &C, ArrayRef<pollfd> All,
                       function_ref<bool(const pollfd &)> IsReady,
                       std::optional<uint64_t> Deadline) {
  C.interact(/*ChangesState=*/false);
  waitForEvents(C, [&] { return any_of(All, IsReady); }, Deadline);
  for (const pollfd &Each : All)
    if (IsReady(Each) && eventsOf(C.M, Each.fd, 0) != POLLNVAL)
      C.M.Races.acquire(findOpenFile(C, Each.fd)->Node.Released);
}

static Scalar pollFiles(const Call &C, std::optional<uint64_t> Deadline) {
  if (C.size(1) > MaxDescriptors)
    return C.fail(EINVAL);
  SmallVector<pollfd> All(C.size(1));
  for (auto [Index, Each] : enumerate(All)) {
    Each.fd = fieldAt(C, C[0], &pollfd::fd, Index);
    if (Each.fd >= 0)
      Each.events = fieldAt(C, C[0], &pollfd::events, Index);
  }
  auto Events = [&](const pollfd &Each) {
    return eventsOf(C.M, Each.fd, Each.events);
  };
  waitForAny(C, All, Events, Deadline);
  for (auto [Index, Each] : enumerate(All))
    C.putInteger(addressOfField(C, C[0], &pollfd::revents, Index), 16,
                 Events(Each));
  return number(count_if(All, Events));
}

static Scalar selectFiles(const Call &C, std::optional<uint64_t> Deadline) {
  constexpr std::array<short, 3> EventOfSet = {POLLIN, POLLOUT, POLLPRI};
  if (C.size(0) > FD_SETSIZE || !requireHostABI(C))
    return C.fail(EINVAL);
  SmallVector<pollfd> All;
  for (auto [Set, Event] : enumerate(EventOfSet))
    for (int Number = 0; !C.isNull(Set + 1) && Number != C.signedAt(0);
         ++Number)
      if ((C.byteAt(C[Set + 1], Number / 8) >> (Number % 8)) & 1)
        All.push_back({Number, Event, 0});
  if (any_of(All, [&](pollfd Each) { return !findOpenFile(C, Each.fd); }))
    return failure();

  // Unlike poll, it tells of a pipe's end only to one who would read or write.
  auto IsReady = [&](const pollfd &Each) {
    return eventsOf(C.M, Each.fd, Each.events) &
           (Each.events == POLLIN    ? POLLIN | POLLHUP | POLLERR
            : Each.events == POLLOUT ? POLLOUT | POLLERR
                                     : 0);
  };
  waitForAny(C, All, IsReady, Deadline);
  for (auto [Set, Event] : enumerate(EventOfSet)) {
    std::string Bits(divideCeil(C.size(0), NFDBITS) * sizeof(fd_mask), '\0');
    for (const pollfd &Each : All)
      if (Each.events == Event && IsReady(Each))
        Bits[Each.fd / 8] |= char(1 << (Each.fd % 8));
    if (!C.isNull(Set + 1))
      writeBytes(C.M, C[Set + 1], Bits);
  }
  return number(count_if(All, IsReady));
}

/// Linux leaves in the timeout what is left of it.
static Scalar selectWithTimeout(const Call &C) {
  if (C.isNull(4))
    return selectFiles(C, std::nullopt);
  int64_t Seconds = fieldAt(C, C[4], &timeval::tv_sec),
          Microseconds = fieldAt(C, C[4], &timeval::tv_usec);
  if (Seconds < 0 || Microseconds < 0)
    return C.fail(EINVAL);
  uint64_t Deadline = SaturatingMultiplyAdd<uint64_t>(
      Seconds, std::micro::den, C.M.Libc.Microseconds + Microseconds);
  Scalar Ready = selectFiles(C, Deadline);
  uint64_t Left = Deadline - std::min(Deadline, C.M.Libc.Microseconds);
  putStruct(C, C[4],
            timeval{time_t(Left / std::micro::den),
                    suseconds_t(Left % std::micro::den)});
  return Ready;
}

/// The last two arguments are a `struct timespec` and a mask of signals.
template <auto Wait> static Scalar waitWithMask(const Call &C) {
  const Scalar &Timeout = C[C.Fixed.size() - 2];
  if (!C.Fixed.back().Bits.isZero())
    C.M.unsupported(C.Name + " with a mask of signals");
  if (Timeout.Bits.isZero())
    return Wait(C, std::nullopt);
  auto Deadline = libc::deadlineAt(C, Timeout, libc::Since::Now);
  return Deadline ? Wait(C, Deadline) : C.fail(EINVAL);
}

/// The word of an `fd_set` that has a descriptor, with _FORTIFY_SOURCE.
static Scalar wordOfSet(const Call &C) {
  return C.size(0) < FD_SETSIZE ? number(C.signedAt(0) / NFDBITS)
                                : libc::abortNow(C);
}

ArrayRef<Model> pollModels() {
  constexpr auto Poll = [](In C) {
    return pollFiles(C, deadlineAfter(C, C.signedAt(2)));
  };
  static constexpr Model Table[] = {
      {"poll", "i:pzi", Poll},
      {"__poll_chk", "i:pzi", Poll},
      {"ppoll", "i:pzpp", waitWithMask<pollFiles>},
      {"select", "i:ipppp", selectWithTimeout},
      {"pselect", "i:ippppp", waitWithMask<selectFiles>},
      {"__fdelt_chk", "l:l", wordOfSet},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
