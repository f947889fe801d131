// The program's memory, as the libraries see it, and theirs as it does.
//
// The libraries' process has the interpreter's objects at the same addresses,
// but as plain bytes. An object is copied there once its address reaches a
// library, as an argument or inside another shared object. From then on only
// one side has the current bytes:
//
//   Sharing::InLibrary   after any call. The object is locked, so the program's
//                        next access comes here, and takes back what changed.
//   Sharing::InProgram   after that access. The next call copies it out again.
//
// So a call costs as much as the objects that the program has used since the
// last one. Of a large object, only the bytes that are accessed move.
//
// A write shows only as a changed byte. Uninitialized bytes are copied out as a
// filler, which a library may happen to write too. So those near a change also
// count as initialized. This errs toward missing a mistake.

#ifndef IRWHY_EXEC_NATIVE_SHAREDMEMORY_H
#define IRWHY_EXEC_NATIVE_SHAREDMEMORY_H

#include "exec/memory/Faults.h"
#include "exec/monitor/ByteSet.h"
#include "llvm/ADT/DenseSet.h"

namespace irwhy::exec::native {

class SharedMemory {
public:
  /// \p ShareCode is told of each function whose address is shared.
  SharedMemory(Machine &M, int Process,
               std::function<void(const Object &)> ShareCode);

  //--- For the program's accesses.

  /// The object for all the libraries' own memory, if \p Address is in that.
  Object *findOwnMemory(uint64_t Address);
  bool isOwnMemory(const Object &Target) const { return &Target == &Own; }
  /// Must precede each access to an object that is Sharing::InLibrary.
  void prepare(Object &Target, const Access &Attempt);

  //--- For a call.

  /// Shares the object that \p Value may point to. \p MayBeKept is whether a
  /// library may go on using the pointer after this call.
  void share(const Scalar &Value, bool MayBeKept = true);
  /// For a new block, which is zero on both sides.
  void shareZeros(Object &Block);
  /// For a pointer that a call may write through. A write of a byte or two may
  /// well look like the filler, so those count as initialized.
  void expectWrite(const Scalar &Pointer);
  /// Copies out all that the program has shared or used since the last time.
  void handOver();
  /// The pointer that a library means by \p Address.
  Scalar pointerAt(uint64_t Address);

  /// Whether a library can reach it only through the arguments of a call.
  bool isOnlyLent(const Object &Target) const {
    return !Kept.contains(Target.Id);
  }
  void forgetKept(const Object &Target) { Kept.erase(Target.Id); }

  /// Takes back all that has changed in \p Target. With \p Through, that counts
  /// as the current call's writes through that pointer, and is checked.
  void takeChanges(Object &Target, const Scalar *Through = nullptr);

private:
  std::optional<std::string> read(ByteRange Bytes) const;
  void copyOut(Object &Target, ByteRange Bytes);
  void copyIn(Object &Target, ByteRange Bytes, const Scalar *Through);
  void applyWrite(Object &Target, uint64_t Address, StringRef Bytes,
                  const Scalar *Through);
  void checkForOverrun(const Object &Target, const Scalar &Through);
  void sharePointersIn(const Object &Within, uint64_t Address, StringRef Bytes);
  void share(Object &Target, bool MayBeKept);
  void finishPartialWrite();
  uint8_t visibleByte(const Object &Target, uint64_t Address) const;
  void initialize(Object &Target, uint64_t Offset) const;

  Machine &M;
  int Process;
  std::function<void(const Object &)> ShareCode;
  Object Own;
  /// The page of it that was last seen to be mapped.
  uint64_t MappedPage = 0;
  /// Those that are Sharing::InProgram. Some may have ended since.
  SmallVector<Provenance> InProgram;
  llvm::DenseSet<Provenance> Kept;
  /// How often each large object was accessed in part since the last call.
  llvm::DenseMap<Provenance, uint64_t> PartialAccesses;
  /// The last such access, if it was a write.
  std::optional<std::pair<Provenance, ByteRange>> PartialWrite;
};

} // namespace irwhy::exec::native

#endif
