// The states of the world that no generated input stands for.

#ifndef IRWHY_REFINE_UNTRIED_H
#define IRWHY_REFINE_UNTRIED_H

#include "finding/Diagnosis.h"
#include <string>
#include <vector>

namespace irwhy::refine {

/// Those that matter to \p Tested.
std::vector<UntriedState> findUntried(ArrayRef<const Function *> Tested);

} // namespace irwhy::refine

#endif
