#include "exec/libc/Files.h"
#include "exec/HarnessCallbacks.h"
#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/libc/Variables.h"
#include "exec/threads/RaceDetector.h"
#include "exec/threads/Scheduler.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"
#include <cstdio>

using namespace llvm;

namespace irwhy::exec::libc {

struct StreamTable {
  /// The standard ones come first.
  std::deque<FileStream> All;
  DenseMap<uint64_t, FileStream *> ByAddress;
};

namespace {

class DescriptorTarget : public StreamTarget {
public:
  explicit DescriptorTarget(int64_t Number) : Number(Number) {}

  std::optional<std::string> read(const Call &C, uint64_t MaxSize) override {
    return kernel::readDescriptor(C, Number, MaxSize);
  }
  Scalar write(const Call &C, StringRef Bytes) override {
    return kernel::writeDescriptor(C, Number, Bytes);
  }
  Scalar seek(const Call &C, int64_t Offset, int Whence) override {
    return kernel::seekDescriptor(C, Number, Offset, Whence);
  }
  Scalar close(const Call &C) override {
    return kernel::closeDescriptor(C, Number);
  }
  std::optional<int64_t> descriptor() const override { return Number; }

private:
  int64_t Number;
};

} // namespace

std::shared_ptr<StreamTarget> targetForDescriptor(int64_t Number) {
  return std::make_shared<DescriptorTarget>(Number);
}

static StreamTable &streamTable(Machine &M) {
  if (!M.Libc.Streams) {
    M.Libc.Streams = std::make_shared<StreamTable>();
    for (int Each : {Stdin, Stdout, Stderr})
      M.Libc.Streams->All.push_back(streamWithFlags(
          targetForDescriptor(Each), Each == Stdin ? O_RDONLY : O_WRONLY));
  }
  return *M.Libc.Streams;
}

std::deque<FileStream> &allStreams(Machine &M) { return streamTable(M).All; }

/// To glibc's inline functions, a FILE of zeros has an empty buffer, so they
/// call __uflow or __overflow. Another libc's fields are not known.
static Scalar makeFileObject(Machine &M, const Value &Site, FileStream &File) {
  bool IsGlibcs = !M.Harness && kernel::hasHostABI(M);
  Scalar Pointer =
      M.allocate({IsGlibcs ? Object::Kind::Variable : Object::Kind::External,
                  &Site, IsGlibcs ? sizeof(FILE) : 1, HeapAlignment});
  if (M.stopped())
    return Pointer;
  File.Object = Pointer.Object;
  streamTable(M).ByAddress[Pointer.low()] = &File;
  return Pointer;
}

Scalar makeStream(const Call &C, FileStream New) {
  C.interact();
  C.M.charge(sizeof(FileStream));
  return makeFileObject(C.M, C.Site,
                        allStreams(C.M).emplace_back(std::move(New)));
}

bool hasFlag(Machine &M, const FileStream &File, StreamFlag Which) {
  return File.Object &&
         (M.Objects.entry(File.Object).Bytes.get(0).Bits & uint8_t(Which));
}

void setFlag(Machine &M, FileStream &File, StreamFlag Which, bool Value) {
  if (!File.Object || hasFlag(M, File, Which) == Value)
    return;
  ++M.HiddenChanges;
  Contents &Fields = M.Objects.entry(File.Object).Bytes;
  Fields.set(0, {uint8_t(Fields.get(0).Bits ^ uint8_t(Which))});
}

std::optional<Scalar> defineStream(Machine &M, const GlobalVariable &Global) {
  auto Which = StringSwitch<std::optional<unsigned>>(Global.getName())
                   .Cases({"stdin", "__stdinp"}, Stdin)
                   .Cases({"stdout", "__stdoutp"}, Stdout)
                   .Cases({"stderr", "__stderrp"}, Stderr)
                   .Default(std::nullopt);
  if (!Which)
    return std::nullopt;
  return M.Libc.StandardStreams[*Which].emplace(makePointers(
      M, Global, makeFileObject(M, Global, allStreams(M)[*Which])));
}

static FileStream &whenUnlocked(const Call &C, FileStream &File) {
  if (File.Locks && File.Holder != C.M.Threads.current().Number &&
      C.Name != "ftrylockfile") {
    auto IsFree = [&] { return File.Locks == 0; };
    auto Holder = [&] { return &C.M.Threads.threads()[File.Holder]; };
    C.M.Threads.block({.IsReady = IsFree, .For = "a stream", .Holder = Holder});
    C.M.Races.acquire(File.Released);
  }
  return File;
}

FileStream &streamAt(const Call &C, const Scalar &Pointer) {
  StreamTable &Table = streamTable(C.M);
  // Reading through a null pointer reports it.
  if (Pointer.Bits.isZero())
    C.byteAt(Pointer, 0);
  // What matters of a write to the caller's stream is its text.
  if (C.M.Harness)
    return Table.All[C.M.Harness->isStdout(Pointer) ? Stdout : Stderr];
  FileStream *Found = C.M.Objects.wasHandedOut(Pointer.low())
                          ? Table.ByAddress.lookup(Pointer.low())
                          : nullptr;
  if (!Found)
    C.M.unsupported("a FILE that does not come from libc");
  else if (whenUnlocked(C, *Found).Target)
    return *Found;
  C.M.fatal({Code::UseAfterFree}, [&](Finding &Problem) {
    Problem.Message = (C.Name + " is given a file that was closed").str();
    Problem.Help = "close it after its last use";
    noteSite(Problem, *C.M.Objects.at(Pointer.low())->Site, "opened here",
             C.M.Program);
  });
  // The caller goes on to the end of its model.
  return Table.All.emplace_back(FileStream{targetForDescriptor(-1)});
}

FileStream &standardStream(const Call &C, StandardDescriptor Which) {
  const std::optional<Scalar> &Variable = C.M.Libc.StandardStreams[Which];
  if (!Variable)
    return allStreams(C.M)[Which];
  Place At{&C.M.Objects.entry(Variable->Object), 0};
  return streamAt(
      C, decode(C.M, At, PointerType::getUnqual(C.Site.getContext())).front());
}

std::optional<int> flagsOfMode(const Call &C, const Scalar &Mode) {
  std::string Written = C.stringAt(Mode);
  auto [Letters, Encoding] = StringRef(Written).split(',');
  if (!Encoding.empty())
    C.M.unsupported("a stream with an encoding");
  if (Letters.empty() || !StringRef("rwa").contains(Letters.front())) {
    C.fail(EINVAL);
    return std::nullopt;
  }
  bool Reads = Letters.front() == 'r';
  int Flags = Letters.contains('+') ? O_RDWR : Reads ? O_RDONLY : O_WRONLY;
  if (!Reads)
    Flags |= O_CREAT | (Letters.front() == 'a' ? O_APPEND : O_TRUNC) |
             (Letters.contains('x') ? O_EXCL : 0);
  return Flags | (Letters.contains('e') ? O_CLOEXEC : 0);
}

FileStream streamWithFlags(std::shared_ptr<StreamTarget> Target, int Flags) {
  return {std::move(Target), (Flags & O_ACCMODE) != O_WRONLY,
          (Flags & O_ACCMODE) != O_RDONLY};
}

/// As fgetwc, fputws, wscanf and wprintf do, but not fwrite.
static bool usesWideStream(const Call &C) {
  StringRef Rest = C.Name.split('w').second;
  return Rest.starts_with("c") || Rest.starts_with("s") ||
         Rest.starts_with("printf");
}

static bool checkDirection(const Call &C, FileStream &File, bool Writes) {
  File.LastWrote = Writes;
  // C forbids it, and glibc loses the output of some calls but not of others.
  int Orientation = usesWideStream(C) ? 1 : -1;
  if (std::exchange(File.Orientation, Orientation) == -Orientation)
    C.M.unsupported("both bytes and wide characters on one stream");
  if (File.Target && (Writes ? File.CanWrite : File.CanRead))
    return !C.M.stopped();
  setFlag(C.M, File, StreamFlag::HasError);
  C.fail(EBADF);
  return false;
}

void dropUnread(const Call &C, FileStream &File) {
  if (File.Unread.empty())
    return;
  // A failure must leave errno alone.
  int Ignored = 0;
  Call Quiet = C;
  Quiet.RawErrno = &Ignored;
  if (!File.Target->seek(Quiet, -std::ssize(File.Unread), SEEK_CUR)
           .Bits.isNegative())
    File.Unread.clear();
}

Scalar writeFile(const Call &C, FileStream &To, StringRef Bytes) {
  if (Bytes.empty())
    return number(0);
  if (!checkDirection(C, To, /*Writes=*/true))
    return number(-1);
  dropUnread(C, To);
  // Another thread may close the stream while this one waits.
  Scalar Written = std::shared_ptr(To.Target)->write(C, Bytes);
  if (Written.Bits == Bytes.size())
    return Written;
  setFlag(C.M, To, StreamFlag::HasError);
  return number(-1);
}

/// Reads from the target until \p Size bytes are unread, if it has so many.
static void readAhead(const Call &C, FileStream &From, uint64_t Size) {
  C.interact(/*ChangesState=*/false);
  C.M.spendStep();
  while (checkDirection(C, From, /*Writes=*/false) &&
         From.Unread.size() < Size && !hasFlag(C.M, From, StreamFlag::AtEnd)) {
    std::optional<std::string> More =
        std::shared_ptr(From.Target)->read(C, Size - From.Unread.size());
    if (!More || More->empty())
      return setFlag(C.M, From,
                     More ? StreamFlag::AtEnd : StreamFlag::HasError);
    From.Unread += *More;
    if (From.Unread.size() > C.M.options().Limit.MemoryBytes)
      C.M.reachLimit(Code::MemoryLimit);
  }
}

std::string readFile(const Call &C, FileStream &From, uint64_t MaxSize) {
  readAhead(C, From, MaxSize);
  std::string Bytes = From.Unread.substr(0, MaxSize);
  skipFile(C, From, Bytes.size());
  return Bytes;
}

std::optional<uint8_t> peekFile(const Call &C, FileStream &From,
                                uint64_t Ahead) {
  readAhead(C, From, Ahead + 1);
  if (Ahead >= From.Unread.size() || C.M.stopped())
    return std::nullopt;
  return From.Unread[Ahead];
}

void skipFile(const Call &C, FileStream &From, uint64_t Count) {
  if (Count)
    C.interact();
  From.Unread.erase(0, Count);
}

void unreadFile(const Call &C, FileStream &File, StringRef Bytes) {
  C.interact();
  C.M.spend(File.Unread.size());
  File.Unread.insert(0, Bytes);
  setFlag(C.M, File, StreamFlag::AtEnd, false);
}

} // namespace irwhy::exec::libc
