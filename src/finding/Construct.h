// What a value stands for in C, C++ or Rust, as far as advice depends on it.
//
// One annotation can have several causes: clang writes `nonnull` for a
// reference, for `this` and for an attribute. A value has each construct that
// the IR does not rule out, so a call that passes both `this` and a reference
// has both. ir/Constructs.h finds them.

#ifndef IRWHY_FINDING_CONSTRUCT_H
#define IRWHY_FINDING_CONSTRUCT_H

#include "llvm/ADT/BitmaskEnum.h"
#include <cstdint>

namespace irwhy {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Construct : uint16_t {
  None = 0,
  /// It is written in a system header or a standard library.
  Library = 1 << 0,
  /// It passes, returns or loads a reference.
  Reference = 1 << 1,
  /// It passes the object of a member function.
  This = 1 << 2,
  /// It passes or returns a pointer that is declared `nonnull`.
  NonNullPointer = 1 << 3,
  /// A function that is declared `pure` or `const`, or a call to one.
  Pure = 1 << 4,
  /// It loads a `bool`.
  Bool = 1 << 5,
  /// It loads or stores a vector.
  Vector = 1 << 6,
  /// `memcpy`, `memmove`, `memset`, or the assignment of a struct.
  Copy = 1 << 7,
  PointerArithmetic = 1 << 8,
  /// The address of a member of a struct.
  Member = 1 << 9,
  LocalVariable = 1 << 10,
  LiteralString = 1 << 11,
  /// What clang makes of the end of a function that returns no value there.
  MissingReturn = 1 << 12,
  /// A call to a variadic function that the program defines.
  VariadicCall = 1 << 13,
  VirtualTable = 1 << 14,
  /// A call that maps or unmaps pages.
  Mapping = 1 << 15,
  LLVM_MARK_AS_BITMASK_ENUM(Mapping)
};

} // namespace irwhy

#endif
