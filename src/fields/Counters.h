// Makes a module count its accesses.
//
// Each region of a function (see CounterRegions.h) has one counter.
// addCounters() makes the counters one global array, so that the optimizer can
// hoist and merge their updates as it would any others. After optimization,
// lowerCounters() replaces the array with a per-thread block from the runtime.

#ifndef IRWHY_FIELDS_COUNTERS_H
#define IRWHY_FIELDS_COUNTERS_H

#include "fields/Unit.h"

namespace irwhy::fields {

/// Does nothing to a module that counts already.
void addCounters(Module &M, Basis Counts);

/// No code can be made from the module until this has run.
void lowerCounters(Module &M);

} // namespace irwhy::fields

#endif
