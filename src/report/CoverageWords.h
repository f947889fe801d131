// What a verdict that finds no fault has and has not looked at.

#ifndef IRWHY_REPORT_COVERAGEWORDS_H
#define IRWHY_REPORT_COVERAGEWORDS_H

#include "finding/Diagnosis.h"

namespace irwhy {

/// A sentence each.
std::vector<std::string> describeCoverage(const Diagnosis &Result);

/// A sentence without its full stop. Empty for SolverOutcome::Kind::None.
std::string describeSolver(const SolverOutcome &Why);

std::string describeCodeGen(const CodeGenCoverage &Covered);

} // namespace irwhy

#endif
