// Streams over the program's memory: fmemopen and open_memstream.

#include "exec/libc/Files.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/ADT/ScopeExit.h"
#include <cstdio>
#include <fcntl.h>

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

class MemoryTarget : public StreamTarget {
public:
  Scalar seek(const Call &C, int64_t Offset, int Whence) override {
    uint64_t Target = Offset + (Whence == SEEK_CUR   ? Position
                                : Whence == SEEK_END ? Length
                                                     : 0);
    if (Target > Capacity ||
        !is_contained({SEEK_SET, SEEK_CUR, SEEK_END}, Whence))
      return C.fail(EINVAL);
    C.interact();
    return number(int64_t(Position = Target));
  }

protected:
  explicit MemoryTarget(uint64_t Capacity) : Capacity(Capacity) {}

  /// glibc locks the stream, so two threads that use it do not race.
  auto lock(const Call &C) {
    C.M.Races.acquire(Released);
    return scope_exit([this, &C] { C.M.Races.release(Released); });
  }

  uint64_t Position = 0, Length = 0, Capacity;

private:
  VectorClock Released;
};

/// fmemopen's. Without a buffer from the program, it has one of its own.
class FixedMemory : public MemoryTarget {
public:
  FixedMemory(const Call &C, int Flags)
      : MemoryTarget(C.size(1)), OwnsBuffer(C.isNull(0)),
        Appends(Flags & O_APPEND),
        Buffer(OwnsBuffer ? C.allocateBlock(Capacity, 0)
                          : withUnknownBase(C[0])) {
    if (Appends)
      Position = Length = C.stringAt(Buffer, Capacity).size();
    else if (!(Flags & O_TRUNC))
      Length = Capacity;
    else if ((Flags & O_ACCMODE) == O_RDWR && Capacity)
      C.putString(Buffer, "");
  }

  std::optional<std::string> read(const Call &C, uint64_t MaxSize) override {
    std::string Bytes;
    while (Position < Length && Bytes.size() < MaxSize && !C.M.stopped())
      Bytes += char(C.byteAt(Buffer, Position++));
    return Bytes;
  }

  Scalar write(const Call &C, StringRef Bytes) override {
    auto Held = lock(C);
    C.interact();
    if (Appends)
      Position = Length;
    StringRef Fitting = Bytes.take_front(Capacity - Position);
    if (Fitting.size() != Bytes.size())
      C.fail(ENOSPC);
    writeBytes(C.M, offsetBy(Buffer, Position), Fitting);
    Position += Fitting.size();
    if (Position > Length) {
      Length = Position;
      // In a full buffer, the null byte replaces the last one.
      if (Length < Capacity || !Appends)
        C.putString(offsetBy(Buffer, std::min(Length, Capacity - 1)), "");
    }
    return number(std::ssize(Fitting));
  }

  Scalar close(const Call &C) override {
    if (OwnsBuffer)
      freeBlock(C.M, Buffer);
    return number(0);
  }

private:
  bool OwnsBuffer, Appends;
  Scalar Buffer;
};

/// open_memstream's. The program is shown the text when it flushes or closes.
class GrowingMemory : public MemoryTarget {
public:
  explicit GrowingMemory(const Call &C)
      : MemoryTarget(INT64_MAX), BufferAt(withUnknownBase(C[0])),
        SizeAt(withUnknownBase(C[1])), Buffer(C.allocateBlock(Room, 0)) {}

  std::optional<std::string> read(const Call &, uint64_t) override {
    return "";
  }

  Scalar write(const Call &C, StringRef Bytes) override {
    auto Held = lock(C);
    C.interact();
    makeRoom(C, Position + Bytes.size());
    writeBytes(C.M, offsetBy(Buffer, Position), Bytes);
    Position += Bytes.size();
    Length = std::max(Length, Position);
    return number(std::ssize(Bytes));
  }

  void flush(const Call &C) override {
    auto Held = lock(C);
    makeRoom(C, Position);
    C.putPointer(BufferAt, Buffer);
    C.putInteger(SizeAt, C.M.pointerWidth(), Position);
  }

  Scalar close(const Call &C) override {
    flush(C);
    C.putString(offsetBy(Buffer, Position), "");
    return number(0);
  }

private:
  /// For so many bytes, and a null one.
  void makeRoom(const Call &C, uint64_t Size) {
    if (Size < Room)
      return;
    Room = NextPowerOf2(Size);
    Scalar Old = std::exchange(Buffer, C.allocateBlock(Room, 0));
    copyMemory(C.M, Buffer, Old, Length, Overlap::Allowed);
    freeBlock(C.M, Old);
  }

  uint64_t Room = BUFSIZ;
  Scalar BufferAt, SizeAt, Buffer;
};

} // namespace

static Scalar openFixedMemory(const Call &C) {
  std::optional<int> Flags = flagsOfMode(C, C[2]);
  if (!Flags)
    return C.null();
  return makeStream(
      C, streamWithFlags(std::make_shared<FixedMemory>(C, *Flags), *Flags));
}

static Scalar openGrowingMemory(const Call &C) {
  return makeStream(
      C, streamWithFlags(std::make_shared<GrowingMemory>(C), O_WRONLY));
}

ArrayRef<Model> memoryStreamModels() {
  static constexpr Model Table[] = {
      {"fmemopen", "p:pzp", openFixedMemory},
      {"open_memstream", "p:pp", openGrowingMemory},
  };
  return Table;
}

} // namespace irwhy::exec::libc
