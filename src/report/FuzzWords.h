// What `fuzz` has found and has tried.

#ifndef IRWHY_REPORT_FUZZWORDS_H
#define IRWHY_REPORT_FUZZWORDS_H

#include "finding/Diagnosis.h"

namespace irwhy {

/// A sentence each. For a verdict that is not inconclusive, the first says what
/// it is.
std::vector<std::string> describeFuzzing(const Diagnosis &Result);

} // namespace irwhy

#endif
