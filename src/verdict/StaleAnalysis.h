// Finds the pass that changed a function, and said that it preserved an
// analysis which no longer fits.
//
// A later pass then goes wrong though it is right by itself. The evidence is an
// experiment: the fault goes away if the analyses are computed anew just after
// the earlier pass, and stays if that is done just before it.

#ifndef IRWHY_VERDICT_STALEANALYSIS_H
#define IRWHY_VERDICT_STALEANALYSIS_H

#include "verdict/PassExecutions.h"
#include "verdict/RefinementOracle.h"

namespace irwhy {

struct StaleAnalysis {
  PassId LeftBy;
  /// The fewest classes that must be computed anew.
  std::vector<std::string> Classes;
};

/// \p Oracle rejects the program after \p Failing, and accepts it just before.
std::optional<StaleAnalysis> findStaleAnalysis(PassExecutions &Passes,
                                               const PassId &Failing,
                                               RefinementOracle &Oracle);

} // namespace irwhy

#endif
