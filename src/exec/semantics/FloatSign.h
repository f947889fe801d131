// fneg, llvm.fabs and llvm.copysign. These change the sign bit and nothing
// else, so unlike arithmetic they neither choose a NaN nor flush a denormal.

#ifndef IRWHY_EXEC_SEMANTICS_FLOATSIGN_H
#define IRWHY_EXEC_SEMANTICS_FLOATSIGN_H

#include "exec/Origin.h"

namespace irwhy::exec {

class Machine;

enum class SignChange : uint8_t { Flip, Clear, Copy };

Scalar changeSign(Machine &M, const Value &Op, SignChange How, Type *Ty,
                  ArrayRef<Scalar> In);

/// For the origin of a NaN that has mark::Loose: whether just its payload is
/// nondeterministic, and not its sign.
bool hasFixedSign(const Origin *MadeBy);

} // namespace irwhy::exec

#endif
