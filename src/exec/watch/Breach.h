// What users are told about a promise that was broken.

#ifndef IRWHY_EXEC_WATCH_BREACH_H
#define IRWHY_EXEC_WATCH_BREACH_H

#include "exec/Origin.h"
#include "exec/watch/Touch.h"

namespace irwhy::exec {

/// For a breach that is undefined behaviour at once.
void reportBreach(Machine &M, const Breach &Found, const Touch &Access);

/// For a promise that no one access breaks. \p Deed follows the callee's name.
void reportBrokenCall(Machine &M, const Contract &Terms,
                      llvm::Attribute::AttrKind Promise,
                      std::optional<unsigned> Parameter, const Twine &Deed);

/// For a `tail` call that is given the address of the caller's \p Local.
void describeTailCallArgument(const Value &Local, const LoadedModule &Program,
                              Finding &Problem);

/// The origin of a value that a broken attribute has made ill-defined.
Origin originOf(const Contract &Terms, llvm::Attribute::AttrKind Promise,
                std::optional<unsigned> Parameter, Code Kind);

} // namespace irwhy::exec

#endif
