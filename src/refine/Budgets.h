// How much is spent on each function. It falls as there are more of them.

#ifndef IRWHY_REFINE_BUDGETS_H
#define IRWHY_REFINE_BUDGETS_H

#include "refine/ModuleComparison.h"

namespace irwhy::refine {

exec::Limits limitsOfOneRun(const ComparisonOptions &Options);
Budget searchBudget(const ComparisonOptions &Options, size_t Functions);
SolverBudget solverBudget(const ComparisonOptions &Options, size_t Functions);

} // namespace irwhy::refine

#endif
