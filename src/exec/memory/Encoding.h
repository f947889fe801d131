// Values to bytes and back, in an object that is known to hold them.

#ifndef IRWHY_EXEC_MEMORY_ENCODING_H
#define IRWHY_EXEC_MEMORY_ENCODING_H

#include "exec/memory/Memory.h"
#include "llvm/IR/DataLayout.h"

namespace irwhy::exec {

/// Where in a value of \p Count bytes the one at \p Index in memory lies.
inline unsigned bitOfByte(const DataLayout &Layout, unsigned Index,
                          unsigned Count) {
  return 8 * (Layout.isLittleEndian() ? Index : Count - 1 - Index);
}

class Machine;

/// Valid until the next allocation.
struct Place {
  Object *Within;
  uint64_t Offset;
};

Lanes decode(Machine &M, Place From, Type *Ty);
void encode(Machine &M, Place To, Type *Ty, const Lanes &Value);

// The parts of those.
Scalar decodeScalar(Machine &M, Place From, Type *Ty, unsigned Width);
void encodeScalar(Machine &M, Place To, Type *Ty, Scalar Value);
void encodePadding(Machine &M, Place To, uint64_t Size);

/// The byte of \p Value that starts at bit \p Bit.
Cell byteOf(const Scalar &Value, unsigned Bit);

} // namespace irwhy::exec

#endif
