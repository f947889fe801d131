// The calls that move bytes between a descriptor and the program's buffers, or
// another descriptor.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include <climits>
#include <sys/uio.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

std::string bytesToWrite(const Call &C, const Scalar &From, uint64_t Size) {
  std::string Bytes;
  if (Size > C.M.options().Limit.OutputBytes) {
    loadByte(C.M, From, Size - 1);
    C.M.reachLimit(Code::OutputLimit);
  }
  while (Bytes.size() != Size && !C.M.stopped()) {
    Scalar Byte = loadByte(C.M, From, Bytes.size());
    C.M.dependOn(Byte, "the bytes that are written by " + C.Name);
    Bytes += char(Byte.low());
  }
  return Bytes;
}

namespace {
struct Buffer {
  Scalar Start;
  uint64_t Size;
};
} // namespace

/// The second argument is one buffer, or for `readv` and its kin, an array.
static SmallVector<Buffer, 1> buffersOf(const Call &C) {
  if (!C.Name.ends_with("v"))
    return {{C[1], C.size(2)}};
  SmallVector<Buffer, 1> All;
  for (uint64_t Index = 0; Index != C.size(2) && !C.M.stopped(); ++Index)
    All.push_back(
        {C.pointerAt(addressOfField(C, C[1], &iovec::iov_base, Index)),
         fieldAt(C, C[1], &iovec::iov_len, Index)});
  return All;
}

/// The fourth argument, of `pread` and its kin.
static std::optional<uint64_t> positionOf(const Call &C) {
  return C.Fixed.size() > 3 ? std::optional(C.size(3)) : std::nullopt;
}

static Scalar readBuffers(const Call &C) {
  if (C.Name.ends_with("v") && C.size(2) > IOV_MAX)
    return C.fail(EINVAL);
  SmallVector<Buffer, 1> All = buffersOf(C);
  uint64_t Room = 0;
  for (const Buffer &Each : All)
    Room = SaturatingAdd(Room, Each.Size);
  auto Bytes = readDescriptor(C, C.signedAt(0), Room, positionOf(C));
  if (!Bytes)
    return failure();
  StringRef Rest = *Bytes;
  for (const Buffer &Each : All) {
    writeBytes(C.M, Each.Start, Rest.take_front(Each.Size));
    Rest = Rest.substr(Each.Size);
  }
  return number(std::ssize(*Bytes));
}

static Scalar writeBuffers(const Call &C) {
  if (C.Name.ends_with("v") && C.size(2) > IOV_MAX)
    return C.fail(EINVAL);
  std::string Bytes;
  for (const Buffer &Each : buffersOf(C)) {
    Bytes += bytesToWrite(C, Each.Start, Each.Size);
    if (Bytes.size() > C.M.options().Limit.OutputBytes)
      C.M.reachLimit(Code::OutputLimit);
  }
  return writeDescriptor(C, C.signedAt(0), Bytes, positionOf(C));
}

/// Each offset is a pointer to where to read or write, or null.
static Scalar copyBetween(const Call &C, int64_t From, const Scalar &FromOffset,
                          int64_t To, const Scalar &ToOffset, uint64_t Size) {
  auto Position = [&](const Scalar &Offset) -> std::optional<uint64_t> {
    if (Offset.Bits.isZero())
      return std::nullopt;
    return C.integerAt(Offset, 64);
  };
  std::shared_ptr<OpenFile> Source = findOpenFile(C, From);
  if (!Source)
    return failure();
  if (!Source->Node.is(Regular))
    return C.fail(EINVAL);
  auto Bytes = readDescriptor(C, From, Size,
                              Position(FromOffset).value_or(Source->Position));
  Scalar Written =
      Bytes ? writeDescriptor(C, To, *Bytes, Position(ToOffset)) : failure();
  if (Written.Bits.isNegative())
    return Written;
  for (const Scalar *Offset : {&FromOffset, &ToOffset})
    if (std::optional<uint64_t> Old = Position(*Offset))
      C.putInteger(*Offset, 64, *Old + Written.low());
  if (FromOffset.Bits.isZero())
    Source->Position += Written.low();
  return Written;
}

static Scalar copyFileRange(const Call &C) {
  std::shared_ptr<OpenFile> To = findOpenFile(C, C.signedAt(2));
  if (!To || (To->Flags & O_APPEND))
    return C.fail(EBADF);
  if (!To->Node.is(Regular) || !C.isNull(5))
    return C.fail(EINVAL);
  return copyBetween(C, C.signedAt(0), C[1], C.signedAt(2), C[3], C.size(4));
}

static Scalar readFolderEntries(const Call &C) {
  std::string Records;
  while (true) {
    std::optional<std::string> Next = readFolderEntry(C, C.signedAt(0));
    if (!Next)
      return failure();
    if (Next->empty())
      break;
    if (Records.size() + Next->size() > C.size(2)) {
      seekDescriptor(C, C.signedAt(0), -1, SEEK_CUR);
      if (Records.empty())
        return C.fail(EINVAL);
      break;
    }
    Records += *Next;
  }
  writeBytes(C.M, C[1], Records);
  return number(std::ssize(Records));
}

static Scalar readCounter(const Call &C) {
  auto Bytes = readDescriptor(C, C.signedAt(0), sizeof(uint64_t));
  writeBytes(C.M, C[1], Bytes.value_or(""));
  return zeroIf(Bytes && Bytes->size() == sizeof(uint64_t));
}

static Scalar writeCounter(const Call &C) {
  return zeroIf(
      !writeDescriptor(C, C.signedAt(0), bytesOf(C.size(1))).Bits.isNegative());
}

ArrayRef<Model> transferModels() {
  static constexpr Model Table[] = {
      {"read", "l:ipz", readBuffers},
      {"__read_chk", "l:ipz", readBuffers},
      {"pread", "l:ipzl", readBuffers},
      {"__pread_chk", "l:ipzl", readBuffers},
      {"__pread64_chk", "l:ipzl", readBuffers},
      {"readv", "l:ipi", readBuffers},
      {"preadv", "l:ipil", readBuffers},
      {"write", "l:ipz", writeBuffers},
      {"pwrite", "l:ipzl", writeBuffers},
      {"writev", "l:ipi", writeBuffers},
      {"pwritev", "l:ipil", writeBuffers},
      {"lseek", "l:ili",
       [](In C) {
         return seekDescriptor(C, C.signedAt(0), C.signedAt(1),
                               int(C.signedAt(2)));
       }},
      {"sendfile", "l:iipz",
       [](In C) {
         return copyBetween(C, C.signedAt(1), C[2], C.signedAt(0), C.null(),
                            C.size(3));
       }},
      {"copy_file_range", "l:ipipzi", copyFileRange},
      {"getdents64", "l:ipz", readFolderEntries},
      {"eventfd_read", "i:ip", readCounter},
      {"eventfd_write", "i:il", writeCounter},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
