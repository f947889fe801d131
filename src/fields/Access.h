// What an instruction does to memory, before any type is known.

#ifndef IRWHY_FIELDS_ACCESS_H
#define IRWHY_FIELDS_ACCESS_H

#include "fields/Outcome.h"
#include "llvm/ADT/APInt.h"
#include <optional>

namespace irwhy::fields {

struct Extent {
  uint64_t Bytes = 1;
  /// If set, the length is an unknown multiple of Bytes.
  bool IsVariable = false;
  /// What is loaded or stored, unless it is just bytes.
  Type *ValueType = nullptr;
  /// If only some bits are used or changed: those, in the order of memory.
  std::optional<APInt> Bits = {};
};

struct Access {
  Action Does;
  const Value *Pointer;
  Extent Span = {};
};

/// `memcpy` and its kind, also as `_FORTIFY_SOURCE` and `-fno-builtin` leave
/// them.
bool isMemoryFunction(const Function *F);

/// The loads and stores of \p I. An atomic update is both, as is a copy.
SmallVector<Access, 2> accessesOf(const Instruction &I);

} // namespace irwhy::fields

#endif
