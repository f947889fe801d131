// A reduced fault in Markdown, with what LLVM's maintainers ask of an issue.

#ifndef IRWHY_REPORT_BUGREPORT_H
#define IRWHY_REPORT_BUGREPORT_H

#include "finding/Diagnosis.h"

namespace irwhy {

/// \p Result must have been reduced.
void writeBugReport(raw_ostream &OS, const Diagnosis &Result);

} // namespace irwhy

#endif
