// The test cases that a reduction may start from.

#ifndef IRWHY_REDUCE_START_H
#define IRWHY_REDUCE_START_H

#include "explain/ExplainContext.h"
#include "reduce/Oracle.h"

namespace irwhy::reduce {

/// The user's file as it is, under all of its pipeline if \p First is about
/// one of the passes.
TestCase originalOf(const ExplainContext &Context, const Diagnosis &First);

/// The one with the fewest passes that \p Fault is true of, if any.
std::optional<TestCase> findStart(const ExplainContext &Context,
                                  const Diagnosis &First, Oracle &Fault);

} // namespace irwhy::reduce

#endif
