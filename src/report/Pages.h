// What `irwhy help` prints: docs/codes/ and docs/reasons.md, carried in the
// program.

#ifndef IRWHY_REPORT_PAGES_H
#define IRWHY_REPORT_PAGES_H

#include "finding/Diagnosis.h"

namespace irwhy {

/// In Markdown that also reads well as plain text.
StringRef pageOf(Code Kind);
std::string pageOf(Reason Why);

} // namespace irwhy

#endif
