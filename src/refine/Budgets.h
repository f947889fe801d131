// How much is spent on each function. It falls as there are more of them.

#ifndef IRWHY_REFINE_BUDGETS_H
#define IRWHY_REFINE_BUDGETS_H

#include "refine/Survey.h"

namespace irwhy::refine {

exec::Limits limitsOfOneRun(const SurveyOptions &Options);
Budget searchBudget(const SurveyOptions &Options, size_t Functions);
SolverBudget solverBudget(const SurveyOptions &Options, size_t Functions);

} // namespace irwhy::refine

#endif
