// The findings for a function that is shown neither to be correct nor to be
// wrong.

#ifndef IRWHY_REFINE_UNDECIDED_H
#define IRWHY_REFINE_UNDECIDED_H

#include "finding/Diagnosis.h"
#include "refine/search/Search.h"

namespace irwhy::refine {

Diagnosis describeUndecided(RefinementChecker &Checker,
                            const Experiment &Tried);
/// For a function whose inputs were dropped.
Diagnosis describeDropped(RefinementChecker &Checker,
                          const SearchResult &Found);
Diagnosis describeDisagreement(RefinementChecker &Checker,
                               const Experiment &Tried);
/// For a function that the target lacks, or has in another form.
Diagnosis describeUnpaired(const Pairing &Pair, const Function &Root);
/// It has a location only if it \p IsShown, as one in bitcode costs a walk of
/// the module.
Diagnosis describeNotReached(const Pairing &Pair, const Function &F,
                             bool IsShown);

} // namespace irwhy::refine

#endif
