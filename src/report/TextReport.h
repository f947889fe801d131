// Reports for people. They are in colour if the stream has colours enabled.

#ifndef IRWHY_REPORT_TEXTREPORT_H
#define IRWHY_REPORT_TEXTREPORT_H

#include "finding/TraceResult.h"

namespace irwhy {

/// \p Above is a mistake that was written there before the answer was known. It
/// is not repeated.
void writeText(raw_ostream &OS, const Diagnosis &Result,
               const std::optional<Finding> &Above = std::nullopt);
void writeText(raw_ostream &OS, const TraceResult &Traced);
void writeText(raw_ostream &OS, const Finding &Problem);

void writeVerdict(raw_ostream &OS, Verdict Answer,
                  ArrayRef<std::string> Summary);

/// One line, for a constant expression that `flatten` leaves.
void writeKeptConstant(raw_ostream &OS, const Note &Kept);

} // namespace irwhy

#endif
