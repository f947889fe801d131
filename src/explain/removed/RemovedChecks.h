// Tests that the optimizer removes only because it assumes that there is no
// undefined behaviour.
//
//   if (n > 0 && total + n < total)   // true only if the addition overflows
//
// The idea is that of STACK (Wang et al., SOSP 2013), which asks a model of the
// optimizer. Here the user's own pipeline is asked, in these steps:
//
//   1. Candidates.cpp pairs each test with the assumptions that bear on it, and
//      WrittenByUser.cpp drops what the user did not write. If nothing is left,
//      no pass runs.
//   2. Experiment.cpp runs the pipeline to see which tests it folds. A second
//      run shows which are kept once the assumptions are withheld.
//   3. Witness.cpp looks for an input that such a test was meant to catch.
//
// Each step errs toward silence, and none has a say in the verdict.

#ifndef IRWHY_EXPLAIN_REMOVED_REMOVEDCHECKS_H
#define IRWHY_EXPLAIN_REMOVED_REMOVEDCHECKS_H

#include "explain/ExplainContext.h"

namespace irwhy {

/// Begins the first two steps, if there is a core to spare. It does not wait
/// for the pipeline of \p Context.
void prepareToFindRemovedChecks(ExplainContext &Context);

/// Warnings, for the functions that the options of \p Context name. There are
/// none if a program is run, since that shows which of its tests matter.
std::vector<Finding> findRemovedChecks(ExplainContext &Context);

} // namespace irwhy

#endif
