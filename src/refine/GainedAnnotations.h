// The attributes and flags that the target has gained and that no run checks.
//
// Each must be a mere hint, or be borne out by a plain reading of the body.
// That reading errs toward unknown. ABI attributes are not looked at here.

#ifndef IRWHY_REFINE_GAINEDANNOTATIONS_H
#define IRWHY_REFINE_GAINEDANNOTATIONS_H

#include "support/LLVM.h"
#include <optional>
#include <string>

namespace irwhy::refine {

/// The first that is neither, such as "adds `nofree` to @f". It covers what
/// \p Target may call too, but for functions that are compared by themselves.
std::optional<std::string> findGainedAnnotation(const Function &Source,
                                                const Function &Target);

} // namespace irwhy::refine

#endif
