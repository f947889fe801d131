// A verdict in words. No other part of irwhy writes one.

#ifndef IRWHY_REPORT_SUMMARY_H
#define IRWHY_REPORT_SUMMARY_H

#include "finding/TraceResult.h"

namespace irwhy {

/// A sentence each. The first is the verdict, and the rest say what it rests on
/// and what it leaves out.
std::vector<std::string> summarize(const Diagnosis &Result);

/// What the command in Result.Reproduce does, or why there is none. Empty if
/// none was looked for.
std::string describeReproducer(const Diagnosis &Result);

/// The rest of a sentence that starts with the pass.
std::string describeEvent(const TraceResult &Traced,
                          const TraceResult::Event &Each);

/// The closing sentence of `trace`.
std::string summarize(const TraceResult &Traced);

} // namespace irwhy

#endif
