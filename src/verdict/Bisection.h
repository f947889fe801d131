// Finds the step at which a program goes wrong.

#ifndef IRWHY_VERDICT_BISECTION_H
#define IRWHY_VERDICT_BISECTION_H

#include "verdict/RefinementOracle.h"
#include "verdict/SearchSpace.h"

namespace irwhy {

/// A number in (Good, Bad] that is bad, where one fewer is not.
unsigned bisect(unsigned Good, unsigned Bad,
                function_ref<bool(unsigned)> IsBad);

/// One step of a search space, and what the oracle says on each side of it.
struct Boundary {
  /// Counted from 1.
  unsigned Steps;
  OracleResult Before, After;
};

/// \p AtEnd is what \p Oracle says of the whole of \p Space, and does not hold.
/// A step from right to wrong is preferred. Failing that, it is the first after
/// which the program is not known to be right.
Boundary findFirstRejected(SearchSpace &Space, RefinementOracle &Oracle,
                           const OracleResult &AtEnd);

} // namespace irwhy

#endif
