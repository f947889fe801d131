// Reports as one page, which needs no other file and no network.

#ifndef IRWHY_REPORT_HTMLREPORT_H
#define IRWHY_REPORT_HTMLREPORT_H

#include "fields/Usage.h"
#include "finding/Timeline.h"
#include "finding/TraceResult.h"
#include "llvm/ADT/StringMap.h"

namespace irwhy {

/// What a page shows beside the answer.
struct PageContext {
  std::vector<std::string> Command;
  /// The IR that was given, after its name.
  std::vector<std::pair<std::string, std::string>> Inputs = {};
  /// The text of the files that findings point into, by name.
  llvm::StringMap<std::string> Files = {};
};

void writeHtml(raw_ostream &OS, const Diagnosis &Result, const Timeline &Steps,
               const PageContext &Context);
void writeHtml(raw_ostream &OS, const TraceResult &Traced,
               const PageContext &Context);
/// \p ShowsAll is as for writeText().
void writeHtml(raw_ostream &OS, const fields::Usage &Used, bool ShowsAll,
               const PageContext &Context);

} // namespace irwhy

#endif
