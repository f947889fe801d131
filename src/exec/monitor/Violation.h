// The messages for the violations that the monitor finds.

#ifndef IRWHY_EXEC_MONITOR_VIOLATION_H
#define IRWHY_EXEC_MONITOR_VIOLATION_H

#include "exec/Origin.h"
#include "exec/monitor/MonitoredAccess.h"

namespace irwhy::exec {

/// For a violation that is undefined behaviour at once.
void reportViolation(Machine &M, const Violation &Found,
                     const MonitoredAccess &Access);

/// For an attribute that no single access breaks. \p Action follows the
/// callee's name.
void reportBrokenCall(Machine &M, const Contract &Attrs,
                      llvm::Attribute::AttrKind Attr,
                      std::optional<unsigned> Parameter, const Twine &Action);

/// For a `tail` call that is given the address of the caller's \p Local.
void describeTailCallArgument(const Value &Local, const LoadedModule &Program,
                              Finding &Problem);

/// The origin of a value that a broken attribute has made ill-defined.
Origin originOf(const Contract &Attrs, llvm::Attribute::AttrKind Attr,
                std::optional<unsigned> Parameter, Code Kind);

} // namespace irwhy::exec

#endif
