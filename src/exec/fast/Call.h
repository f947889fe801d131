// What the handlers for calls to functions and to libc share.

#ifndef IRWHY_EXEC_FAST_CALL_H
#define IRWHY_EXEC_FAST_CALL_H

#include "exec/fast/Fast.h"

namespace irwhy::exec {

/// \p F is the caller's frame.
inline bool passesGuards(ArrayRef<Guard> Guards, const CallSite &Site, Frame &F,
                         Machine &M) {
  for (const Guard &Each : Guards)
    if (const Slot &Given = F[Site.Arguments[Each.Index]];
        !Each.Attrs->surelyHold(Given.Bits, Given.Tag, M.Objects))
      return false;
  return true;
}

/// In its type, its calling convention and its ABI attributes.
bool agrees(const CallBase &Call, const Function &Callee);

/// Adds the guards for parameters of these types. Returns false if one is
/// passed in a way that needs the plain path.
bool addGuards(Machine &M, llvm::AttributeList Attributes,
               ArrayRef<Type *> Parameters, SmallVectorImpl<Guard> &Guards);
/// What a handler must check of the result of \p F, or null for nothing.
const ValueAttributes *toCheckOnReturn(Machine &M, const Function &F);

/// Works out the arguments and guards of \p Call, whose \p Callee is null if it
/// is indirect. Returns null for one that needs the plain path.
CallSite *prepareCall(Emitter &E, const CallBase &Call, const Function *Callee);

bool selectLibraryCall(Emitter &E, const CallBase &Call,
                       const Function &Callee);

} // namespace irwhy::exec

#endif
