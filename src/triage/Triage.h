// Decides for each failure of a log whether the change caused it, and groups
// the failures that have one cause.

#ifndef IRWHY_TRIAGE_TRIAGE_H
#define IRWHY_TRIAGE_TRIAGE_H

#include "triage/Classifier.h"

namespace irwhy::triage {

Triage triage(Log Read, const Change &Patch, const Tree &Project,
              const OtherBuilds &Others, BuildInfo Build);

/// For a log that was not read to its end, or whose history was not. Either may
/// change a verdict, so each failure is `unknown`. So is one more, which stands
/// for the rest and says \p Why.
Triage listUnclassified(const Log &Read, StringRef Why);

} // namespace irwhy::triage

#endif
