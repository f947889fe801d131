// Finds whether a difference comes of the program's own `sin` or `strlen`.
//
// LLVM takes a function with such a name to be the C library's, so passes fold
// calls to it, and make new ones. If the difference goes away with
// `-fno-builtin-sin`, the name matters. That alone does not put the fault in
// the program: its `sin` may be faithful, and a pass may fold it wrongly. So
// one of these must hold too:
//
//   - The source behaves otherwise with the library's function than with its
//     own.
//   - The target is right with the library's function.
//   - A pass has made the function call itself.

#ifndef IRWHY_VERDICT_REDEFINEDBUILTINS_H
#define IRWHY_VERDICT_REDEFINEDBUILTINS_H

#include "verdict/PassExecutions.h"
#include "verdict/RefinementOracle.h"

namespace irwhy {

/// A finding for each such function of \p Input that \p Passes exploit. None
/// unless those explain all that \p Oracle rejects at their end.
std::vector<Finding> findExploitedBuiltins(PassExecutions &Passes,
                                           const LoadedModule &Input,
                                           RefinementOracle &Oracle);

} // namespace irwhy

#endif
