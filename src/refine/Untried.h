// The states of the world that no generated input stands for.

#ifndef IRWHY_REFINE_UNTRIED_H
#define IRWHY_REFINE_UNTRIED_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy::refine {

/// A sentence for each such state that matters to \p Tested.
std::vector<std::string> describeUntried(ArrayRef<const Function *> Tested);

} // namespace irwhy::refine

#endif
