// epoll and timerfd, on which event loops are built.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/kernel/FileSystem.h"
#include "exec/libc/Threads.h"
#include "exec/threads/RaceDetector.h"
#include <poll.h>
#include <ratio>
#include <sys/epoll.h>
#include <sys/timerfd.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

/// Null unless the first argument is open, and of this kind.
static Inode *findOfKind(const Call &C, Inode::Kind What) {
  C.interact(/*ChangesState=*/false);
  std::shared_ptr<OpenFile> File = findOpenFile(C, C.signedAt(0));
  if (File && !File->Node.is(What))
    C.fail(EINVAL);
  return File && File->Node.is(What) ? &File->Node : nullptr;
}

uint32_t pendingEvents(const Machine &M, const Watch &Watched) {
  static_assert(int(EPOLLIN) == POLLIN && int(EPOLLOUT) == POLLOUT &&
                int(EPOLLERR) == POLLERR && int(EPOLLHUP) == POLLHUP);
  std::shared_ptr<OpenFile> File = Watched.File.lock();
  if (!File || ((Watched.Events & EPOLLONESHOT) && Watched.Reported))
    return 0;
  uint32_t Events =
      pollEvents(M, *File) & (Watched.Events | EPOLLERR | EPOLLHUP);
  bool IsNews =
      (Events & ~Watched.Reported) || File->Node.Changes != Watched.ChangesThen;
  return IsNews || !(Watched.Events & EPOLLET) ? Events : 0;
}

static Scalar makeWatcher(const Call &C, uint64_t Flags) {
  if (Flags & ~EPOLL_CLOEXEC)
    return C.fail(EINVAL);
  return openInode(C, makeInode(C.M, Watcher), O_RDWR | int(Flags));
}

static Scalar changeWatch(const Call &C) {
  Inode *Own = findOfKind(C, Watcher);
  std::shared_ptr<OpenFile> File =
      Own ? findOpenFile(C, C.signedAt(2)) : nullptr;
  if (!File || !requireHostABI(C))
    return failure();
  if (File->Node.canSeek())
    return C.fail(EPERM);
  if (File->Node.is(Watcher))
    C.M.unsupported("an epoll instance that watches another");
  int64_t Operation = C.signedAt(1);
  if (!is_contained({EPOLL_CTL_ADD, EPOLL_CTL_MOD, EPOLL_CTL_DEL}, Operation))
    return C.fail(EINVAL);
  auto Known = Own->Watches.find(C.signedAt(2));
  bool IsWatched =
      Known != Own->Watches.end() && Known->second.File.lock() == File;
  if (IsWatched == (Operation == EPOLL_CTL_ADD))
    return C.fail(IsWatched ? EEXIST : ENOENT);

  C.interact();
  if (Operation == EPOLL_CTL_DEL)
    Own->Watches.erase(Known);
  else if (!C.M.stopped())
    Own->Watches[C.signedAt(2)] = {
        File, uint32_t(C.integerAt(C[3], 32)),
        load(C.M, offsetBy(C[3], offsetof(epoll_event, data)),
             Type::getInt64Ty(C.Site.getContext()))
            .front()};
  C.M.Races.release(File->Node.Released);
  return number(0);
}

static Scalar waitForWatched(const Call &C) {
  Inode *Own = findOfKind(C, Watcher);
  if (!Own || C.signedAt(2) <= 0)
    return Own ? C.fail(EINVAL) : failure();
  if (C.Fixed.size() > 4 && !C.isNull(4))
    C.M.unsupported(C.Name + " with a mask of signals");
  auto Watches = make_second_range(Own->Watches);
  auto Pending = [&](const Watch &Each) { return pendingEvents(C.M, Each); };
  waitForEvents(
      C, [&] { return any_of(Watches, Pending); },
      deadlineAfter(C, C.signedAt(3)));
  int64_t Count = 0;
  for (Watch &Each : Watches) {
    if (Count == C.signedAt(2) || !Pending(Each))
      continue;
    C.interact();
    Each.Reported = Pending(Each);
    const Inode &Ready = Each.File.lock()->Node;
    Each.ChangesThen = Ready.Changes;
    C.M.Races.acquire(Ready.Released);
    Scalar To = offsetBy(C[1], Count++ * sizeof(epoll_event));
    C.putInteger(To, 32, Each.Reported);
    store(C.M, offsetBy(To, offsetof(epoll_event, data)),
          Type::getInt64Ty(C.Site.getContext()), {Each.Data});
  }
  return number(Count);
}

uint64_t takeExpirations(const Machine &M, Inode &Node) {
  uint64_t Count =
      Node.Interval ? 1 + ((M.Libc.Microseconds - Node.Expiry) / Node.Interval)
                    : 1;
  Node.Expiry = Node.Interval ? Node.Expiry + (Count * Node.Interval) : 0;
  ++Node.Changes;
  return Count;
}

/// All the clocks are the same one.
static Scalar makeTimer(const Call &C) {
  if (C.size(1) & ~(TFD_CLOEXEC | TFD_NONBLOCK))
    return C.fail(EINVAL);
  return openInode(C, makeInode(C.M, Timer), O_RDWR | int(C.size(1)));
}

static Scalar putTimer(const Call &C, const Inode &Node, const Scalar &To) {
  auto Split = [](uint64_t Length) {
    return timespec{time_t(Length / std::micro::den),
                    long(Length % std::micro::den * 1000)};
  };
  uint64_t Now = C.M.Libc.Microseconds, Left = 0;
  if (Node.Expiry > Now)
    Left = Node.Expiry - Now;
  else if (Node.Expiry && Node.Interval)
    Left = Node.Interval - ((Now - Node.Expiry) % Node.Interval);
  return putStruct(C, To, itimerspec{Split(Node.Interval), Split(Left)});
}

static Scalar setTimer(const Call &C) {
  Inode *Node = findOfKind(C, Timer);
  if (!Node || !requireKnownFlags(C, C.size(1), TFD_TIMER_ABSTIME))
    return failure();
  // An expiry of zero stands for none, so the clock must be past that.
  uint64_t Now = C.M.Libc.Microseconds =
      std::max<uint64_t>(C.M.Libc.Microseconds, 1);
  auto TimeAt = [&](size_t Offset, libc::Since Start = libc::Since::Now) {
    return libc::deadlineAt(C, offsetBy(C[2], Offset), Start);
  };
  constexpr size_t FirstAt = offsetof(itimerspec, it_value);
  std::optional<uint64_t> Again = TimeAt(0), First = TimeAt(FirstAt);
  if (!Again || !First)
    return C.fail(EINVAL);
  if (!C.isNull(3))
    putTimer(C, *Node, C[3]);
  C.interact();
  C.M.Races.release(Node->Released);
  Node->Expiry =
      *First == Now ? 0
      : C.isNull(1)
          ? *First
          : std::max<uint64_t>(*TimeAt(FirstAt, libc::Since::Epoch), 1);
  Node->Interval = *Again - Now;
  ++Node->Changes;
  return number(0);
}

ArrayRef<Model> epollModels() {
  static constexpr Model Table[] = {
      {"epoll_create", "i:i",
       [](In C) {
         return C.signedAt(0) > 0 ? makeWatcher(C, 0) : C.fail(EINVAL);
       }},
      {"epoll_create1", "i:i", [](In C) { return makeWatcher(C, C.size(0)); }},
      {"epoll_ctl", "i:iiip", changeWatch},
      {"epoll_wait", "i:ipii", waitForWatched},
      {"epoll_pwait", "i:ipiip", waitForWatched},
      {"timerfd_create", "i:ii", makeTimer},
      {"timerfd_settime", "i:iipp", setTimer},
      {"timerfd_gettime", "i:ip",
       [](In C) {
         const Inode *Node = findOfKind(C, Timer);
         return Node ? putTimer(C, *Node, C[1]) : failure();
       }},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
