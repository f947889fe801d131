// The verdict on an input whose run has mistakes, and which of them matter.

#ifndef IRWHY_REPORT_MISTAKEWORDS_H
#define IRWHY_REPORT_MISTAKEWORDS_H

#include "finding/Diagnosis.h"

namespace irwhy {

/// The sentences of an `input-bug`.
std::vector<std::string> describeInputBug(const Diagnosis &Result);

/// Whether \p Each, a finding of \p Result, gets only one line of a report.
bool isMinor(const Finding &Each, const Diagnosis &Result);

/// "this file", or for a build, "your code".
inline std::string describeInput(const Diagnosis &Result) {
  return Result.InBuild ? "your code" : "this file";
}

} // namespace irwhy

#endif
