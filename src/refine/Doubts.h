// The ways in which a search may leave a function neither right nor wrong.

#ifndef IRWHY_REFINE_DOUBTS_H
#define IRWHY_REFINE_DOUBTS_H

#include "finding/Report.h"
#include "refine/search/Search.h"

namespace irwhy::refine {

Report describeUndecided(Judge &Hearing, const Experiment &Tried);
/// For a function whose inputs were dropped.
Report describeDropped(Judge &Hearing, const SearchResult &Found);
Report describeDisputed(Judge &Hearing, const Experiment &Tried);

} // namespace irwhy::refine

#endif
