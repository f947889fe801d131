// Checked access to memory. Instructions and libc's models both come through
// here, so a model finds undefined behaviour without looking for it.
//
// An access that fails does nothing, and reads as zero.

#ifndef IRWHY_EXEC_MEMORY_ACCESS_H
#define IRWHY_EXEC_MEMORY_ACCESS_H

#include "exec/memory/Reach.h"

namespace irwhy::exec {

Lanes load(Machine &M, const Scalar &Pointer, Type *Ty,
           llvm::Align Alignment = {});
void store(Machine &M, const Scalar &Pointer, Type *Ty, const Lanes &Value,
           llvm::Align Alignment = {});

enum class Overlap : uint8_t { Allowed, OnlyIfEqual, Forbidden };
void copyMemory(Machine &M, const Scalar &To, const Scalar &From, uint64_t Size,
                Overlap Rule);
void fillMemory(Machine &M, const Scalar &To, const Scalar &Byte,
                uint64_t Size);
void writeBytes(Machine &M, const Scalar &To, StringRef Bytes);

/// Reads the byte at \p Offset from \p Pointer.
Scalar loadByte(Machine &M, const Scalar &Pointer, uint64_t Offset);

/// Starts an invariant on as many of \p Size bytes as the object has.
void startInvariant(Machine &M, const Scalar &Pointer, uint64_t Size);

void freeBlock(Machine &M, const Scalar &Pointer);

inline Scalar offsetBy(Scalar Pointer, uint64_t Offset) {
  Pointer.Bits += Offset;
  return Pointer;
}

} // namespace irwhy::exec

#endif
