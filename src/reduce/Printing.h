// How a module becomes the text of a test case.
//
// Every value in it has a name. That pairs it with itself after the passes, and
// lets a line be deleted without renumbering the rest.

#ifndef IRWHY_REDUCE_PRINTING_H
#define IRWHY_REDUCE_PRINTING_H

#include "pipeline/OptFlags.h"

namespace irwhy::reduce {

/// While a module is edited, the origin of a mistake has this metadata, which
/// goes with it into a copy.
constexpr llvm::StringLiteral OriginKind = "irwhy.origin";

/// Gives that to the instruction under OriginMark, if \p IR has one.
void tagOrigin(const LoadedModule &IR);

/// Names the values of \p M, and turns OriginKind back into OriginMark.
std::string printModule(Module &M, bool KeepsUseOrder = false);

/// The same for \p IR as it was read, in the words of the opt of \p Flags.
std::string printModuleFor(const OptFlags &Flags, const LoadedModule &IR);

} // namespace irwhy::reduce

#endif
