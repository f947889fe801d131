// Reading, writing and seeking, for each kind of inode.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/kernel/FileMappings.h"
#include "exec/kernel/FileSystem.h"
#include "exec/kernel/Signals.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <climits>
#include <dirent.h>
#include <poll.h>
#include <sys/stat.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

static bool waitForFile(const Call &C, const OpenFile &File,
                        function_ref<bool()> IsReady) {
  if (File.Flags & O_NONBLOCK ? IsReady() : waitForEvents(C, IsReady))
    return !C.M.stopped();
  C.fail(EAGAIN);
  return false;
}

/// Null unless it is open for that use, and can seek if \p At is given.
static std::shared_ptr<OpenFile> findForTransfer(const Call &C, int64_t Number,
                                                 bool Writes,
                                                 std::optional<uint64_t> At) {
  C.interact(/*ChangesState=*/false);
  std::shared_ptr<OpenFile> File = findOpenFile(C, Number);
  if (!File || C.M.stopped())
    return nullptr;
  if (int64_t(At.value_or(0)) < 0 || File->Node.is(Watcher) ||
      (Writes && File->Node.is(Timer)))
    C.fail(EINVAL);
  else if (At && !File->Node.canSeek())
    C.fail(ESPIPE);
  else if (!(Writes ? File->canWrite() : File->canRead()))
    C.fail(EBADF);
  else if (File->Node.is(Folder))
    C.fail(EISDIR);
  else
    return File;
  return nullptr;
}

//--- Reading.

std::string takeRandomBytes(const Call &C, uint64_t Size) {
  C.interact();
  std::string Bytes(std::min(Size, C.M.options().Limit.MemoryBytes), '\0');
  for (char &Byte : Bytes)
    Byte = char(xxh3_64bits(utostr(stateOf(C.M).RandomBytesTaken++)));
  return Bytes;
}

/// It gives a line at a time, as a terminal does.
static std::string readInput(const Call &C, Inode &Node, uint64_t MaxSize) {
  InputTape *Tape = C.M.options().Input;
  std::string Bytes;
  while (Tape && Bytes.size() < MaxSize && !Bytes.ends_with('\n')) {
    StringRef Part = Tape->from(Node.Count).take_front(MaxSize - Bytes.size());
    if (size_t End = Part.find('\n'); End != StringRef::npos)
      Part = Part.take_front(End + 1);
    // It is kept for replays, so it counts as memory.
    if (Part.empty() || !C.M.charge(Part.size()))
      break;
    Bytes += Part;
    Node.Count += Part.size();
  }
  return Bytes;
}

static std::optional<std::string>
readFrom(const Call &C, OpenFile &File, uint64_t MaxSize, uint64_t &Position) {
  Inode &Node = File.Node;
  bool GivesCount = Node.is(Counter) || Node.is(Timer);
  if (GivesCount && MaxSize < sizeof(uint64_t)) {
    C.fail(EINVAL);
    return std::nullopt;
  }
  if ((Node.is(Pipe) || GivesCount) && MaxSize && !waitForFile(C, File, [&] {
        return pollEvents(C.M, File) & (POLLIN | POLLHUP);
      }))
    return std::nullopt;

  std::string Bytes;
  switch (Node.What) {
  case Regular:
    saveSharedMappings(C.M, Node, Position, SaturatingAdd(Position, MaxSize));
    Bytes = StringRef(Node.Bytes).substr(Position, MaxSize);
    Position += Bytes.size();
    return Bytes;
  case Pipe:
    Node.Changes += Node.Bytes.size() + PIPE_BUF > PipeCapacity;
    Bytes = Node.Bytes.substr(0, MaxSize);
    Node.Bytes.erase(0, MaxSize);
    C.M.Objects.refund(Bytes.size());
    return Bytes;
  case Counter: {
    uint64_t Taken = Node.IsSemaphore ? 1 : Node.Count;
    Node.Count -= Taken;
    return bytesOf(Taken);
  }
  case Timer:
    return bytesOf(takeExpirations(C.M, Node));
  case Input:
    return readInput(C, Node, MaxSize);
  case Zero:
  case Full:
    return std::string(std::min(MaxSize, C.M.options().Limit.MemoryBytes), 0);
  case Random:
    return takeRandomBytes(C, MaxSize);
  default:
    return Bytes;
  }
}

std::optional<std::string> readDescriptor(const Call &C, int64_t Number,
                                          uint64_t MaxSize,
                                          std::optional<uint64_t> At) {
  std::shared_ptr<OpenFile> File = findForTransfer(C, Number, false, At);
  if (!File)
    return std::nullopt;
  auto Bytes = readFrom(C, *File, MaxSize, At ? *At : File->Position);
  C.M.Races.acquire(File->Node.Released);
  if (Bytes && !Bytes->empty())
    C.interact();
  C.M.spendStep();
  return Bytes;
}

std::optional<std::string> readFolderEntry(const Call &C, int64_t Number) {
  std::shared_ptr<OpenFile> File = findOpenFile(C, Number);
  if (File && !File->Node.is(Folder))
    C.fail(ENOTDIR);
  if (!File || !File->Node.is(Folder) || !requireHostABI(C) ||
      !copyFromHost(C, File->Node))
    return std::nullopt;
  C.interact();
  if (File->Position == 0) {
    File->Listing = {".", ".."};
    for (const auto &[Name, Node] : File->Node.Entries)
      if (Node)
        File->Listing.push_back(Name);
  }
  while (File->Position < File->Listing.size()) {
    const std::string &Name = File->Listing[File->Position++];
    const Inode *Node = lookUp(C, File->Node, Name);
    if (!Node)
      continue;
    dirent64 Record = {};
    Record.d_ino = Node->Number;
    Record.d_off = off_t(File->Position);
    Record.d_reclen = alignTo(offsetof(dirent64, d_name) + Name.size() + 1, 8);
    Record.d_type = IFTODT(Node->mode());
    copy(Name, Record.d_name);
    return bytesOf(Record).substr(0, Record.d_reclen);
  }
  return "";
}

//--- Writing.

bool resizeFile(const Call &C, Inode &File, uint64_t Size) {
  if (Size == 0)
    File.SizeOnHost.reset();
  if (!copyFromHost(C, File))
    return false;
  uint64_t Old = File.Bytes.size();
  C.M.Objects.refund(Old);
  if (!C.M.charge(Size))
    return false;
  C.interact();
  C.M.spend(AbsoluteDifference(Old, Size));
  File.Bytes.resize(Size);
  noteModified(C.M, File);
  if (Size != Old)
    resizeMappings(C.M, File, Old);
  return true;
}

static Scalar writeToPipe(const Call &C, OpenFile &File, StringRef Bytes) {
  Inode &Node = File.Node;
  // A short write is never split.
  uint64_t Needed = Bytes.size() <= PIPE_BUF ? Bytes.size() : 1;
  StringRef Rest = Bytes;
  while (!Rest.empty() && waitForFile(C, File, [&] {
    return !Node.Readers || Node.Bytes.size() + Needed <= PipeCapacity;
  })) {
    if (!Node.Readers) {
      raiseSignal(C.M, SIGPIPE, SI_USER);
      C.fail(EPIPE);
      break;
    }
    StringRef Part = Rest.take_front(PipeCapacity - Node.Bytes.size());
    C.interact();
    C.M.charge(Part.size());
    Node.Bytes += Part;
    ++Node.Changes;
    Rest = Rest.drop_front(Part.size());
  }
  return Rest.size() == Bytes.size() && !Bytes.empty()
             ? failure()
             : number(int64_t(Bytes.size() - Rest.size()));
}

static Scalar addToCounter(const Call &C, OpenFile &File, StringRef Bytes) {
  uint64_t Added = UINT64_MAX;
  if (Bytes.size() >= sizeof(Added))
    std::memcpy(&Added, Bytes.data(), sizeof(Added));
  if (Added > MaxCounter)
    return C.fail(EINVAL);
  if (!waitForFile(C, File,
                   [&] { return Added <= MaxCounter - File.Node.Count; }))
    return failure();
  C.interact();
  File.Node.Count += Added;
  ++File.Node.Changes;
  return number(sizeof(Added));
}

Scalar writeDescriptor(const Call &C, int64_t Number, StringRef Bytes,
                       std::optional<uint64_t> At) {
  std::shared_ptr<OpenFile> File = findForTransfer(C, Number, true, At);
  if (!File)
    return failure();
  Inode &Node = File->Node;
  C.M.Races.release(Node.Released);
  if (Node.is(Pipe))
    return writeToPipe(C, *File, Bytes);
  if (Node.is(Counter))
    return addToCounter(C, *File, Bytes);
  if (Node.is(Full))
    return C.fail(ENOSPC);
  if (Node.is(Output) || Node.is(Errors))
    C.M.print(Node.is(Output) ? Stream::Out : Stream::Err, Bytes);
  if (Node.is(Regular) && !Bytes.empty()) {
    uint64_t Start =
        File->Flags & O_APPEND ? Node.size() : At.value_or(File->Position);
    uint64_t End = Start + Bytes.size();
    if (!resizeFile(C, Node, std::max(Node.size(), End)))
      return failure();
    Node.Bytes.replace(Start, Bytes.size(), Bytes);
    refreshSharedMappings(C.M, Node, Start, End);
    if (!At)
      File->Position = End;
  }
  return number(std::ssize(Bytes));
}

Scalar seekDescriptor(const Call &C, int64_t Number, int64_t Offset,
                      int Whence) {
  std::shared_ptr<OpenFile> File = findOpenFile(C, Number);
  if (!File)
    return failure();
  const Inode &Node = File->Node;
  if (!Node.is(Regular) && !Node.is(Folder))
    return S_ISFIFO(Node.mode()) ? C.fail(ESPIPE) : number(0);
  // A file has no holes.
  if (Whence == SEEK_DATA || Whence == SEEK_HOLE) {
    if (uint64_t(Offset) >= Node.size())
      return C.fail(ENXIO);
    Offset = Whence == SEEK_DATA ? Offset : int64_t(Node.size());
  } else if (!is_contained({SEEK_SET, SEEK_CUR, SEEK_END}, Whence)) {
    return C.fail(EINVAL);
  }
  auto Target = int64_t(Offset + (Whence == SEEK_CUR   ? File->Position
                                  : Whence == SEEK_END ? Node.size()
                                                       : 0));
  if (Target < 0)
    return C.fail(EINVAL);
  if (uint64_t(Target) != File->Position)
    C.interact();
  File->Position = Target;
  return C.fromState(Target);
}

} // namespace irwhy::exec::kernel
