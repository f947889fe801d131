// What the models of locks, semaphores and the like are built from.
//
// A lock's state is in the program's own memory, where glibc has it. So a
// static initializer works, and a lock that is freed, or was never initialized,
// is found as any other such access is.

#ifndef IRWHY_EXEC_LIBC_LOCKWORD_H
#define IRWHY_EXEC_LIBC_LOCKWORD_H

#include "exec/libc/Threads.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SaveAndRestore.h"

namespace irwhy::exec::libc {

/// 32 bits of a lock, which are accessed atomically.
class LockWord {
public:
  LockWord(const Call &C, const Scalar &Lock, uint64_t Offset = 0)
      : C(C), Pointer(offsetBy(Lock, Offset)) {}

  uint32_t get() const {
    llvm::SaveAndRestore Atomically(C.M.Races.IsAtomic, true);
    return C.integerAt(Pointer, 32);
  }
  void set(uint32_t Value) const {
    llvm::SaveAndRestore Atomically(C.M.Races.IsAtomic, true);
    C.putInteger(Pointer, 32, Value);
  }
  /// For a thread that waits: no access, and \p IfGone if the lock has been
  /// freed, which its next access will report.
  uint32_t peek(uint32_t IfGone = 0) const {
    const Object *Within = C.M.Objects.at(Pointer.low());
    if (!Within || Within->State != Object::Life::Live ||
        !Within->holds(Pointer.low(), 4))
      return IfGone;
    std::array<uint8_t, 4> Bytes;
    for (auto [Index, Byte] : llvm::enumerate(Bytes))
      Byte = Within->Bytes.get(Pointer.low() - Within->Base + Index).Bits;
    return llvm::support::endian::read32(
        Bytes.data(), C.M.Layout.isLittleEndian() ? llvm::endianness::little
                                                  : llvm::endianness::big);
  }

  /// For a word that names the holder of a lock, or is zero.
  uint32_t ownName() const { return C.M.Threads.current().Number + 1; }
  const Thread *holder() const {
    auto &All = C.M.Threads.threads();
    return peek() - 1 < All.size() ? &All[peek() - 1] : nullptr;
  }

private:
  const Call &C;
  Scalar Pointer;
};

/// How long a call waits. Its name says so, and any time is its last argument.
struct Patience {
  bool Waits = true;
  std::optional<uint64_t> Deadline = {};
  bool IsValid = true;

  static Patience of(const Call &C) {
    if (!C.Name.contains("timed") && !C.Name.contains("_clock"))
      return {.Waits = !C.Name.contains("try")};
    std::optional<uint64_t> End = deadlineAt(C, C.Fixed.back(), Since::Epoch);
    return {.Deadline = End, .IsValid = End.has_value()};
  }

  /// Returns zero or an errno.
  int wait(const Call &C, Wait Until) const {
    if (Until.IsReady && Until.IsReady())
      return 0;
    if (!Waits || !IsValid)
      return Waits ? EINVAL : EBUSY;
    Until.Deadline = Deadline;
    return C.M.Threads.block(Until) ? 0 : ETIMEDOUT;
  }
};

// Models that only initialize.

template <uint64_t Size> Scalar clearLock(const Call &C) {
  writeBytes(C.M, C[0], std::string(Size, '\0'));
  return number(0);
}

inline Scalar putLastArgument(const Call &C) {
  C.putInteger(C[0], 32, C.Fixed.back().low());
  return number(0);
}

} // namespace irwhy::exec::libc

#endif
