// Finds the step at which a program goes wrong.

#ifndef IRWHY_VERDICT_BISECTION_H
#define IRWHY_VERDICT_BISECTION_H

#include "verdict/RefinementOracle.h"
#include "verdict/SearchSpace.h"

namespace irwhy {

/// A number in (Good, Bad] that is bad, where one fewer is not. Before each
/// question, \p Expect hears what the next will be if the answer is no.
unsigned bisect(unsigned Good, unsigned Bad, function_ref<bool(unsigned)> IsBad,
                function_ref<void(unsigned)> Expect = {});

/// At most \p Max of the sorted \p Candidates that together \p Suffice, and of
/// which none can be spared. It prefers early ones. Empty if all of them do not
/// suffice, or if more are needed. Taking none must not suffice. Before a
/// question, \p Expect may hear of a likely next one.
std::vector<size_t>
findNeeded(ArrayRef<size_t> Candidates, size_t Max,
           function_ref<bool(ArrayRef<size_t>)> Suffice,
           function_ref<void(ArrayRef<size_t>)> Expect = {});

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
