// Which object a pointer leads to, and whether it may go there.

#ifndef IRWHY_EXEC_MEMORY_REACH_H
#define IRWHY_EXEC_MEMORY_REACH_H

#include "exec/Origin.h"
#include "exec/memory/Encoding.h"
#include "exec/memory/Faults.h"

namespace irwhy::exec {

/// Whether the current instruction may find memory at or near null.
bool isNullValid(const Machine &M);
/// Whether it may reach memory of the caller's there.
bool hasNullPage(const Machine &M);

/// Checks provenance, bounds, lifetime and alignment, and reports what is
/// wrong. The caller is left to ask the monitor, and to call originIfDead() for
/// a read. A run that goes on past a wrong access gets the bytes that a machine
/// would reach, which may be those of Memory::outsideObjects().
std::optional<Place> reach(Machine &M, const Access &Attempt);

/// Follows a write to Memory::outsideObjects(), of which some bytes may belong
/// to the object that it overran.
void finishOverrun(Machine &M, const Access &Attempt);

/// Reading a dead stack object is allowed, and gives poison with this origin.
std::optional<Origin> originIfDead(Machine &M, const Scalar &Pointer);

/// The live object that \p Pointer is in, if it is based on another.
Object *findStrayedInto(Machine &M, const Scalar &Pointer);

/// The same, if the run takes the pointer to be for that object, as a machine
/// would. It does so when the mistake is not checked, or is known already.
Object *findAdoptedObject(Machine &M, const Scalar &Pointer);

/// The live heap block that \p Pointer is the start of.
Object *findBlockToFree(Machine &M, const Scalar &Pointer);

} // namespace irwhy::exec

#endif
