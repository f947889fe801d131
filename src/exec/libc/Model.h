// How a libc function is modelled: a row in a table, and a function that works
// through the same checked memory calls as the program.

#ifndef IRWHY_EXEC_LIBC_MODEL_H
#define IRWHY_EXEC_LIBC_MODEL_H

#include "exec/Machine.h"
#include "exec/libc/Library.h"
#include "exec/memory/Access.h"

namespace irwhy::exec::libc {

struct Call {
  Machine &M;
  const CallBase &Site;
  /// The row's name, and the one that was called, which may be another of
  /// glibc's for it.
  StringRef Name, Symbol;
  /// The fixed arguments, converted to the types of the signature.
  SmallVector<Scalar, 4> Fixed;
  /// The variable arguments, as they were passed.
  ArrayRef<Lanes> Rest;
  /// The first and last addresses of the strings that have been read.
  mutable SmallVector<std::pair<uint64_t, uint64_t>, 2> Strings = {};
  /// If not null, fail() puts the error here, and leaves errno alone.
  int *RawErrno = nullptr;

  const Scalar &operator[](size_t Index) const { return Fixed[Index]; }
  uint64_t size(size_t Index) const { return Fixed[Index].low(); }
  int64_t signedAt(size_t Index) const {
    return Fixed[Index].Bits.getSExtValue();
  }
  bool isNull(size_t Index) const { return Fixed[Index].Bits.isZero(); }
  Scalar null() const { return Scalar::integer(M.pointerWidth(), 0); }

  /// glibc has functions of their own for what C23 changed.
  bool followsC23() const { return Symbol.starts_with("__isoc23_"); }
  /// A few system calls differ from the functions of their names.
  bool isSystemCall() const { return Symbol == "syscall"; }

  /// Reads a byte on which the function's behaviour depends.
  uint8_t byteAt(const Scalar &Pointer, uint64_t Offset) const;
  /// Reads up to a null byte, which is left out, or \p MaxSize bytes.
  std::string stringAt(const Scalar &Pointer,
                       uint64_t MaxSize = UINT64_MAX) const;
  /// Writes \p Text and a null byte.
  void putString(const Scalar &Pointer, StringRef Text) const;
  /// Like putString(), where C forbids it to overlap a string that was read.
  void putStringApart(const Scalar &Pointer, StringRef Text) const;

  /// Like byteAt(), and sign-extended.
  int64_t integerAt(const Scalar &Pointer, unsigned Width) const;
  void putInteger(const Scalar &Pointer, unsigned Width, uint64_t Value) const;
  Scalar pointerAt(const Scalar &Pointer) const;
  void putPointer(const Scalar &Pointer, const Scalar &Value) const;
  /// The width of C's `long`.
  unsigned longWidth() const;
  /// The width of `wchar_t`.
  unsigned wideWidth() const;

  /// Sets errno, unless the call is marked as leaving it alone, and returns -1.
  /// With \p IsNondet, a compiler may compute the result and not set it.
  Scalar fail(int Errno, bool IsNondet = false) const;
  /// For a call that does input or output, or changes libc's own state.
  void interact(bool ChangesState = true) const;
  /// Lets other threads run until \p IsReady, which must change nothing, or
  /// until State::Microseconds reaches \p Deadline. Returns whether it is
  /// ready. Any Object may have moved by then, and the run may have stopped.
  bool waitUntil(function_ref<bool()> IsReady,
                 std::optional<uint64_t> Deadline = std::nullopt) const;
  /// A result that was read from libc's own state.
  Scalar fromState(int64_t Value) const;
  /// Memory that the program is to free.
  Scalar allocateBlock(uint64_t Size, MarkSet Initial = mark::Uninitialized,
                       llvm::Align Alignment = {}) const;
  /// The function of this name, if the program has one in place of libc's.
  const Function *replacement(const Twine &Replaced) const;
  /// The object that libc keeps under \p Key, made from \p Bytes if it is new.
  Scalar staticObject(StringRef Key, StringRef Bytes,
                      Object::Kind What = Object::Kind::Constant) const;
  Scalar staticString(StringRef Text) const;
  Scalar errnoAddress() const;
  /// The function at \p Pointer, if it takes \p Count pointers and nothing
  /// else.
  const Function *callbackAt(const Scalar &Pointer, unsigned Count) const;
};

/// A result that is converted to whatever type the call has.
inline Scalar number(int64_t Value) { return Scalar::integer(64, Value); }

struct Model {
  llvm::StringLiteral Name;
  /// The result, a colon, and the parameters:
  ///   v  void           p  pointer        i  int          z  size_t
  ///   l  long           f  float          d  double       e  long double
  ///   r  double; or float or long double, with `f` or `l` after the name
  ///   c  int, of which only the low byte counts
  ///   b  like c, but it is only stored, and so may be undef
  ///   _  anything, which is ignored
  ///   .  any further arguments
  llvm::StringLiteral Signature;
  Scalar (*Run)(const Call &);
};

/// An integer or a pointer, for a parameter that may be the other.
struct LooseArgument {
  Scalar Value;
  bool IsPointer = false;
};
/// Runs the model \p Name as a part of \p Outer. The result is a 64-bit
/// integer.
Scalar callModel(const Call &Outer, StringRef Name,
                 ArrayRef<LooseArgument> Arguments);

/// The models of free and of abort, which others share.
Scalar releaseBlock(const Call &C);
Scalar abortNow(const Call &C);
/// Whether no system has this much. A smaller request never fails.
bool isTooLargeToAllocate(const Call &C, uint64_t Size);

using ModelTable = ArrayRef<Model>();
ModelTable atomicModels, characterModels, cxxModels, exceptionModels,
    calendarModels, complexModels, environmentModels, fenvModels, fileModels,
    folderModels, heapModels, hostCxxModels, jumpModels, localeModels,
    mathModels, memoryStreamModels, numberModels, printModels, processModels,
    readModels, sortModels, stringModels, textModels, timeModels, wideModels,
    wideTextModels, lockModels, openMPModels, threadModels, waitModels;

} // namespace irwhy::exec::libc

#endif
