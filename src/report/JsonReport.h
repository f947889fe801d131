// Reports for programs. docs/json.md is the contract.

#ifndef IRWHY_REPORT_JSONREPORT_H
#define IRWHY_REPORT_JSONREPORT_H

#include "finding/TraceResult.h"

namespace irwhy {

void writeJson(raw_ostream &OS, const Diagnosis &Result);
void writeJson(raw_ostream &OS, const TraceResult &Traced);

/// For bad usage or unreadable input, which have no verdict.
void writeJsonError(raw_ostream &OS, const Finding &Problem);

} // namespace irwhy

#endif
