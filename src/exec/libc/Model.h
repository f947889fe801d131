// How a libc function is modelled: a row in a table, and a function that works
// through the same checked memory calls as the program.

#ifndef IRWHY_EXEC_LIBC_MODEL_H
#define IRWHY_EXEC_LIBC_MODEL_H

#include "exec/Machine.h"
#include "exec/memory/Access.h"

namespace irwhy::exec::libc {

struct Call {
  Machine &M;
  const CallBase &Site;
  StringRef Name;
  /// The fixed arguments, converted to the types of the signature.
  SmallVector<Scalar, 4> Fixed;
  /// The variable arguments, as they were passed.
  ArrayRef<Lanes> Rest;
  /// The first and last addresses of the strings that have been read.
  mutable SmallVector<std::pair<uint64_t, uint64_t>, 2> Strings = {};

  const Scalar &operator[](size_t Index) const { return Fixed[Index]; }
  uint64_t size(size_t Index) const { return Fixed[Index].low(); }
  Scalar null() const { return Scalar::integer(M.pointerWidth(), 0); }
  /// Reads a byte on which the function's behaviour depends.
  uint8_t byteAt(const Scalar &Pointer, uint64_t Offset) const;
  /// Reads up to a null byte, which is left out, or \p MaxSize bytes.
  std::string stringAt(const Scalar &Pointer,
                       uint64_t MaxSize = UINT64_MAX) const;
  /// Writes \p Text and a null byte.
  void putString(const Scalar &Pointer, StringRef Text) const;
  /// Like putString(), where C forbids it to overlap a string that was read.
  void putStringApart(const Scalar &Pointer, StringRef Text) const;
};

/// A result that is converted to whatever type the call has.
inline Scalar number(int64_t Value) { return Scalar::integer(64, Value); }

struct Model {
  llvm::StringLiteral Name;
  /// The result, a colon, and the parameters:
  ///   v  void           p  pointer        i  int          z  size_t
  ///   c  int, of which only the low byte counts
  ///   b  like c, but it is only stored, and so may be undef
  ///   .  any further arguments
  llvm::StringLiteral Signature;
  Scalar (*Run)(const Call &);
};

ArrayRef<Model> heapModels();
ArrayRef<Model> numberModels();
ArrayRef<Model> stringModels();
ArrayRef<Model> stdioModels();
ArrayRef<Model> processModels();

} // namespace irwhy::exec::libc

#endif
