// What the kernel remembers during one run.
//
// As in Linux, a descriptor names an open file, which has a position and names
// an inode. A folder's entries name inodes too. The tree starts as a view of
// the host's, and each inode is copied from there when it is first used.

#ifndef IRWHY_EXEC_KERNEL_STATE_H
#define IRWHY_EXEC_KERNEL_STATE_H

#include "exec/kernel/Kernel.h"
#include "exec/threads/VectorClock.h"
#include <csignal>
#include <deque>
#include <fcntl.h>
#include <sys/resource.h>

namespace irwhy::exec::kernel {

constexpr int ProcessId = 1000, ParentId = 999, UserId = 1000, Processors = 4;
constexpr uint64_t PageBytes = 4096, MaxDescriptors = 1024;

struct OpenFile;

/// What epoll_ctl was told of one file.
struct Watch {
  std::weak_ptr<OpenFile> File;
  uint32_t Events;
  Scalar Data;
  /// For EPOLLET: what was last reported, and the file's Changes then.
  uint32_t Reported = 0;
  uint64_t ChangesThen = 0;
};

struct Inode {
  enum class Kind : uint8_t {
    Regular,
    Folder,
    Link,
    Pipe,
    /// An eventfd.
    Counter,
    /// A timerfd.
    Timer,
    /// An instance of epoll.
    Watcher,
    // What the standard descriptors start with.
    Input,
    Output,
    Errors,
    // The devices of /dev.
    Null,
    Zero,
    Full,
    Random,
    /// Any other device, pipe or socket of the host's.
    Foreign,
  };

  Kind What;
  uint32_t Permissions = 0600;
  uint64_t Number = 0;
  timespec Accessed = {}, Modified = {};
  /// How many entries name it, and how many open files.
  unsigned Links = 0, Readers = 0, Writers = 0;

  /// A file's contents, a link's target, or what waits in a pipe.
  std::string Bytes = {};
  /// A counter's value, or how much of the input has been read.
  uint64_t Count = 0;
  /// Of a counter: a read takes one from it, and not all.
  bool IsSemaphore = false;
  /// Of a timer, in the clock's microseconds. Zero if it is not set.
  uint64_t Expiry = 0, Interval = 0;
  /// Of a watcher, by descriptor.
  std::map<int64_t, Watch> Watches = {};
  /// How often it has gained something to read, or room to write.
  uint64_t Changes = 0;
  /// What a thread did before it wrote happens before what a reader does after.
  VectorClock Released = {};

  /// Of a folder. Null hides what the host has under that name.
  std::map<std::string, Inode *, std::less<>> Entries = {};
  Inode *Parent = nullptr;
  std::string Name = {};

  /// Where it is on the host, if it comes from there.
  std::string HostPath = {};
  /// Set until its bytes or its entries have been copied.
  std::optional<uint64_t> SizeOnHost = {};
  /// The program was not given it.
  bool IsWithheld = false;
  bool IsChanged = false;
  /// The program has chosen its times, which so are part of its behaviour.
  bool HasChosenTimes = false;

  bool is(Kind Other) const { return What == Other; }
  uint64_t size() const { return SizeOnHost.value_or(Bytes.size()); }
  /// Whether it takes a position. The devices take one, and ignore it.
  bool canSeek() const { return What < Kind::Pipe || What >= Kind::Null; }
  /// As in `struct stat`.
  uint32_t mode() const;
};

/// What `open` makes and `dup` shares.
struct OpenFile {
  OpenFile(Inode &Node, int Flags) : Node(Node), Flags(Flags) {
    Node.Readers += canRead();
    Node.Writers += canWrite();
  }
  OpenFile(const OpenFile &) = delete;
  OpenFile &operator=(const OpenFile &) = delete;
  ~OpenFile() {
    Node.Readers -= canRead();
    Node.Writers -= canWrite();
  }

  bool canRead() const { return isFor(O_RDONLY); }
  bool canWrite() const { return isFor(O_WRONLY); }

  Inode &Node;
  int Flags;
  uint64_t Position = 0;
  /// LOCK_SH, LOCK_EX or zero.
  int Lock = 0;
  /// Of a folder: its names, as they were when the first was read.
  std::vector<std::string> Listing;

private:
  bool isFor(int Use) const {
    return !(Flags & O_PATH) &&
           llvm::is_contained({Use, O_RDWR}, Flags & O_ACCMODE);
  }
};

struct Descriptor {
  /// Null if it is not open.
  std::shared_ptr<OpenFile> File = nullptr;
  bool ClosesOnExec = false;
};

/// Pages of one object that show a file.
struct FileMapping {
  Provenance Object;
  uint64_t Address, Size;
  std::shared_ptr<OpenFile> File;
  uint64_t Offset;
  bool IsShared;
  Protection Allowed;
};

struct SignalAction {
  /// Or SIG_DFL or SIG_IGN.
  Scalar Handler = {APInt()};
  uint64_t Mask = 0;
  int Flags = 0;
};

struct PendingSignal {
  int Number;
  /// As in `siginfo_t`.
  int Code;
  /// Nothing if any thread may take it.
  std::optional<unsigned> Thread = {};
  VectorClock Released = {};
};

/// What each thread has of its own.
struct ThreadSignals {
  uint64_t Blocked = 0;
  /// While it is in sigwait or the like: those that would end that.
  uint64_t Awaited = 0;
  Scalar StackStart = {APInt()};
  /// Zero if it has no alternate stack.
  uint64_t StackSize = 0;
};

struct State {
  /// It outlives the members that point into it.
  std::deque<Inode> Inodes;
  /// These are null until a path is first used.
  std::shared_ptr<HostFiles> Host;
  Inode *Root = nullptr, *CurrentFolder = nullptr, *DescriptorFolder = nullptr;
  /// A thread can learn of another through the names of files too.
  VectorClock ReleasedByPaths;
  uint32_t CreationMask = 022;
  std::vector<Descriptor> Descriptors;

  std::vector<FileMapping> FileMappings;
  /// The object that sbrk hands out, and how much of it has been.
  Scalar DataSegment = {APInt()};
  uint64_t Break = 0;

  std::map<int, SignalAction> Actions;
  std::vector<PendingSignal> Pending;
  /// By the number of the thread.
  std::map<unsigned, ThreadSignals> Signals;

  std::map<int, rlimit> ChangedLimits;
  uint64_t RandomBytesTaken = 0;
};

/// It is made when it is first needed.
State &stateOf(Machine &M);
rlimit limitOf(Machine &M, int Resource);

} // namespace irwhy::exec::kernel

#endif
