// The type_info objects of the Itanium C++ ABI, read from the program's memory.

#ifndef IRWHY_EXEC_LIBC_RTTI_H
#define IRWHY_EXEC_LIBC_RTTI_H

#include "exec/Scalar.h"

namespace irwhy::exec {

class Machine;

namespace libc {

/// What a handler for \p CatchType is given, if it catches the object at \p
/// Thrown.
std::optional<Scalar> matchHandler(Machine &M, const Scalar &Thrown,
                                   const Scalar &ThrownType,
                                   const Scalar &CatchType);

/// Null where the cast fails.
Scalar dynamicCast(Machine &M, const Scalar &Pointer, const Scalar &From,
                   const Scalar &To);

} // namespace libc
} // namespace irwhy::exec

#endif
