// How much testing and solving each function gets. A module has one budget, so
// the share of a function falls as there are more of them.

#ifndef IRWHY_REFINE_BUDGETS_H
#define IRWHY_REFINE_BUDGETS_H

#include "refine/ModuleComparison.h"

namespace irwhy::refine {

exec::Limits limitsOfOneRun(const ComparisonOptions &Options);
/// \p Functions leaves out ComparisonOptions::OtherFunctions.
Budget searchBudget(const ComparisonOptions &Options, size_t Functions);
SolverBudget solverBudget(const ComparisonOptions &Options, size_t Functions);

} // namespace irwhy::refine

#endif
