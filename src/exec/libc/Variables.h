// The variables that libc defines. Each is made when it is first needed, either
// for the program's declaration of it or by a model.

#ifndef IRWHY_EXEC_LIBC_VARIABLES_H
#define IRWHY_EXEC_LIBC_VARIABLES_H

#include "exec/libc/Model.h"

namespace irwhy::exec::libc {

/// The address of the variable \p Name, if libc has one. \p Site is what a
/// report says has made it.
std::optional<Scalar> findVariable(Machine &M, const Value &Site,
                                   StringRef Name);

/// An array of them.
Scalar makePointers(Machine &M, const Value &Site, ArrayRef<Scalar> Pointers);
/// A null-terminated array of copies of \p Strings.
Scalar makeStringArray(Machine &M, const Value &Site,
                       ArrayRef<std::string> Strings);

/// Sets a part of one of libc's own objects. This is no access by the program,
/// so the object may be constant, and no attribute can forbid it.
void initialize(Machine &M, const Scalar &At, Type *Ty, const Scalar &Value);

// Files.cpp

/// Makes \p Global if it is `stdin`, `stdout` or `stderr`.
std::optional<Scalar> defineStream(Machine &M,
                                   const llvm::GlobalVariable &Global);

// Environment.cpp

/// What `environ` points to.
Scalar environment(Machine &M, const Value &Site);
/// As getenv.
Scalar findInEnvironment(const Call &C, StringRef Name);

} // namespace irwhy::exec::libc

#endif
